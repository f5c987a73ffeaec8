-- The metrics of the vendor's operator reports, for each block. A mix kernel's ratios and
-- bandwidths are over the launch's exact duration, and others over the block's own time.
-- Grain: one row per block, core and metric of its chip.
-- Key: launch_key, block_id, core, sub_block_id, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('metrics') }},
  {{ columns.block('metrics') }},
  -- The first of the vendor's reports that has it, such as `PipeUtilization`.
  metrics.metric_group,
  -- The vendor's header in lower case, without prefix or unit: `time`, `vec_ratio`, `gm_to_ub_bw`.
  metrics.metric,
  -- Its value; NULL if a counter was not collected, or if it would divide by 0.
  metrics.value,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`. A ratio is never a percentage.
  metrics.unit
FROM {{ ref('core.block_metrics') }} AS metrics
