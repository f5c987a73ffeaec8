-- What each pipe of each core did and when, from the simulator or from an A5's timeline.
-- Grain: one row per execution of an instruction, busy stretch, region or mark.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The core, such as `core0.veccore1`. On an A5 it is a physical core.
  span.core_name,
  -- The pipe, as in `stalls`.
  span.pipe,
  -- As in `instructions`. An A5 also has `busy` stretches, and a user's `region` and `mark`.
  span.role,
  -- The instruction's mnemonic, or what else it is called.
  span.name,
  -- The instruction; joins `instructions`. On an A5 it is its place in the binary.
  span.address,
  -- For a wait, the pipe that sets its flag. For a set, the pipe that waits for it.
  span.flag_pipe,
  -- That flag.
  span.flag_id,
  -- When it began, from the launch's first instruction. An A5's cores each have their own 0.
  span.start_cycle,
  -- How long it lasted.
  span.cycles,
  -- When it began, as a time.
  span.start_cycle * 1000 / launch.core_mhz AS offset_ns,
  -- How long it lasted, as a time.
  span.cycles * 1000 / launch.core_mhz AS duration_ns
FROM {{ ref('core.pipe_spans') }} AS span
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
