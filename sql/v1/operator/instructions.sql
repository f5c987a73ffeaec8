-- The instructions of a kernel, with how often and how long each one ran. The data comes from the
-- simulator or, for a run on a device, from `visualize_data.bin`.
-- Grain: one row per launch, core and address of an executed instruction.
-- Key: launch_key, core_name, address.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  {{ columns.named_core('instruction') }},
  -- The address of the instruction in memory.
  instruction.address,
  -- The pipe that ran the instruction, as in `stalls.pipe`.
  instruction.pipe,
  -- The mnemonic of the instruction.
  instruction.name,
  -- The operands of the instruction in one of its executions.
  instruction.operands,
  -- What the instruction does: `work`, or `set` if it sets a flag. If it waits, the role is its
  -- cause in `stalls`: `pipe_flag`, `cross_core_flag` or `barrier`. NULL for a run on a device.
  instruction.role,
  -- For an instruction that waits for a flag, the pipe that sets the flag.
  instruction.waits_for,
  -- The number of times that the instruction ran. `msprof op` calls it `call_count`.
  instruction.execution_count,
  -- The total cycles of all executions of the instruction. Executions overlap each other, so this
  -- is not the busy time of the pipe. NULL if the executions are known only from a trace.
  instruction.cycles,
  -- The cycles in which the pipe was in use and this instruction was the next to finish. For the
  -- instructions of a pipe that have the role `work`, these cycles add up to the busy time of the
  -- pipe. NULL if the capture has no logs and no trace for the core.
  instruction.held_cycles,
  {{ columns.source_line('own') }}
FROM {{ ref('core.instructions') }} AS instruction
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
LEFT JOIN (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own
  USING (capture_id, launch_number, address)
WHERE instruction.is_chosen
