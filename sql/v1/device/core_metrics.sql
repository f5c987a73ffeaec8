-- The AI Core metrics of each core over the whole capture, collected with
-- `--aic-mode=sample-based`. A capture in this mode has no rows in `kernel_metrics`.
-- Grain: one row per metric of a core.
-- Key: device_key, core, core_id, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('metrics') }},
  {{ columns.device('metrics') }},
  -- The kind of core: `cube` or `vector`, or `core` on a chip whose AI Cores do both kinds of work.
  metrics.core,
  -- The number of the core.
  metrics.core_id,
  -- The name of the metric, as in `kernel_metrics.metric`. A ratio is a share of the cycles in
  -- which the core ran tasks.
  metrics.metric,
  -- The value of the metric. A bandwidth is calculated at the rated frequency.
  metrics.value,
  -- The unit of `value`: `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  metrics.unit
FROM {{ ref('core.core_metrics') }} AS metrics
