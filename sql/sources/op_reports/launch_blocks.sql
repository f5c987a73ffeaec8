-- Each chosen block. The reports do not say where or when it ran.
-- Into: core.launch_blocks.
-- Needs: sources.op_reports.measures.
SELECT
  capture_id, launch_number, kernel_name, block_id, core, sub_block_id,
  TRY_CAST(cycles AS BIGINT) AS cycles
FROM {{ ref('sources.op_reports.blocks') }} AS block
JOIN {{ ref('sources.op_reports.launch_settings') }} AS launch USING (capture_id, launch_number)
WHERE is_chosen
