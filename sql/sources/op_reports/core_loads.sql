-- The blocks of a mix kernel, if the reports have them all. Of other kernels they do not say which
-- blocks shared a core.
-- Into: core.core_loads.
-- Needs: sources.op_reports.measures.
SELECT
  capture_id, launch_number, block_id, core, sub_block_id, is_chosen, cycles, moved_bytes,
  l2_hit_ratio, arithmetic_cycles,
  1 AS block_count
FROM {{ ref('sources.op_reports.blocks') }} AS block
JOIN {{ ref('sources.op_reports.launch_settings') }} AS launch USING (capture_id, launch_number)
WHERE kernel_type = 'mix'
QUALIFY count(cycles) OVER (PARTITION BY capture_id, launch_number) = block_dim + mix_block_dim
