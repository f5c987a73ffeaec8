-- The timeline of each pipe of each core, from the simulator or from the timeline of an Ascend 950
-- (A5).
-- Grain: one row per execution of an instruction, busy period, region or mark.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The name of the core, such as `core0.veccore1`. On an Ascend 950, it is a physical core.
  span.core_name,
  -- The pipe that the span is on, as in `stalls.pipe`.
  span.pipe,
  -- The kind of span. An instruction has the same role as in `instructions.role`. An Ascend 950
  -- also has `busy` periods, and the `region` and `mark` spans that the user defined.
  span.role,
  -- The mnemonic of the instruction, or the name of a span that is not an instruction.
  span.name,
  -- The address of the instruction; joins `instructions`. On an Ascend 950, it is the address in
  -- the kernel binary.
  span.address,
  -- For an instruction that waits for a flag, the pipe that sets the flag. For an instruction that
  -- sets a flag, the pipe that waits for the flag.
  span.flag_pipe,
  -- The id of the flag that the instruction sets or waits for.
  span.flag_id,
  -- The start of the span, in cycles since the first instruction of the launch. On an Ascend 950,
  -- each core counts from its own cycle 0.
  span.start_cycle,
  -- The duration of the span, in cycles.
  span.cycles,
  -- The start of the span in ns: `start_cycle` converted at the frequency `launches.core_mhz`.
  span.start_cycle * 1000 / launch.core_mhz AS offset_ns,
  -- The duration of the span in ns: `cycles` converted at the frequency `launches.core_mhz`.
  span.cycles * 1000 / launch.core_mhz AS duration_ns
FROM {{ ref('core.pipe_spans') }} AS span
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
