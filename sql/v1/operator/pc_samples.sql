-- The program counter (PC) samples of an Ascend 950 (A5), which show the instruction that each core
-- was at and why the core stalled.
-- Grain: one row per launch, core, address and reason.
-- Key: launch_key, core_name, address, reason.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  -- The name of the physical core, such as `core0.veccore1`. NULL if the row covers all cores
  -- together.
  sampled.core_name,
  -- The address of the instruction in the kernel binary, or its address in memory if the
  -- instruction is in `instructions`. NULL if the dump does not record where the kernel was loaded.
  sampled.address,
  -- The state of the core: `active` if it issued an instruction. Otherwise, the reason for the
  -- stall: `instruction_buffer_empty`, `nop`, `operand_not_ready`, `register_bank_conflict`,
  -- `resource_conflict`, `warp_sync`, `divergence_stack_spill` or `other`.
  sampled.reason,
  -- The number of samples with this address and reason.
  sampled.sample_count,
  {{ columns.source_line('own') }}
FROM {{ ref('core.pc_samples') }} AS sampled
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
LEFT JOIN (FROM {{ ref('core.code_lines') }} WHERE is_innermost) AS own
  USING (capture_id, launch_number, address)
