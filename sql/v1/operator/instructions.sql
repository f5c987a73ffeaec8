-- A kernel's instructions, with how often each ran and for how long. They come from the simulator,
-- or for a device from `visualize_data.bin`.
-- Grain: one row per launch, core and address that ran.
-- Key: launch_key, core_name, address.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  {{ columns.named_core('instruction') }},
  -- Where it was in memory.
  instruction.address,
  -- The pipe that ran it, as in `stalls`.
  instruction.pipe,
  -- Its mnemonic.
  instruction.name,
  -- Those of one of its executions.
  instruction.operands,
  -- `work`; `set`, if it sets a flag; or its cause in `stalls`, if it waits: `pipe_flag`,
  -- `cross_core_flag` or `barrier`. NULL for a device.
  instruction.role,
  -- For a wait, the pipe that sets its flag.
  instruction.waits_for,
  -- How often it ran. The vendor calls it `call_count`.
  instruction.execution_count,
  -- The sum of those executions. They overlap each other, so this is no busy time. NULL if only a
  -- trace has them.
  instruction.cycles,
  -- The cycles in which its pipe was in use, and it was the next to end. A pipe's `work` adds up
  -- to its busy time. NULL without the core's logs or trace.
  instruction.held_cycles,
  {{ columns.source_line('own') }}
FROM {{ ref('core.instructions') }} AS instruction
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
LEFT JOIN (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own
  USING (capture_id, launch_number, address)
WHERE instruction.is_chosen
