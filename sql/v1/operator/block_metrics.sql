-- The metrics of each block, as in the CSV reports of `msprof op`. For a mix kernel, ratios and
-- bandwidths are calculated over the exact duration of the launch. For other kernels, they are
-- calculated over the time of the block.
-- Grain: one row per block, core and metric that the chip has.
-- Key: launch_key, block_id, core, sub_block_id, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('metrics') }},
  {{ columns.block('metrics') }},
  -- The first CSV report of `msprof op` that contains the metric, such as `PipeUtilization`.
  metrics.metric_group,
  -- The name of the metric, such as `time`, `vec_ratio` or `gm_to_ub_bw`. It is the column header
  -- of `msprof op` in lowercase, without the prefix and the unit.
  metrics.metric,
  -- The value of the metric. NULL if a required counter was not collected, or if the formula would
  -- divide by 0.
  metrics.value,
  -- The unit of `value`: `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`. A ratio is never a
  -- percentage.
  metrics.unit
FROM {{ ref('core.block_metrics') }} AS metrics
