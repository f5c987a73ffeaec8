-- The metrics of each chosen block.
-- Into: core.block_metrics.
-- Needs: sources.op_reports.measures.
SELECT
  capture_id, launch_number, kernel_name, block_id, core, sub_block_id, metric_group, metric, value,
  unit
FROM {{ ref('sources.op_reports.measures') }} AS measure
JOIN {{ ref('sources.op_reports.launch_settings') }} AS launch USING (capture_id, launch_number)
WHERE is_chosen
