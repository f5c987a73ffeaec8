-- Where an A5's cores were seen when their program counters were sampled, and why they stalled.
-- Grain: one row per launch, core, address and reason.
-- Key: launch_key, core_name, address, reason.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The physical core, such as `core0.veccore1`; NULL for all together.
  sampled.core_name,
  -- The instruction's place in the binary, or in memory if `instructions` has it. NULL if the dump
  -- does not say where the kernel was loaded.
  sampled.address,
  -- `active` if it issued. Else `instruction_buffer_empty`, `nop`, `operand_not_ready`,
  -- `register_bank_conflict`, `resource_conflict`, `warp_sync`, `divergence_stack_spill` or
  -- `other`.
  sampled.reason,
  -- The samples.
  sampled.sample_count,
  {{ columns.source_line('own') }}
FROM {{ ref('core.pc_samples') }} AS sampled
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
LEFT JOIN (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own
  USING (capture_id, launch_number, address)
