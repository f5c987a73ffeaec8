-- What each core counted over the whole capture, with `--aic-mode=sample-based`. Such a capture has
-- no `kernel_metrics`.
-- Grain: one row per metric of a core.
-- Key: device_key, core, core_id, metric.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('metrics') }},
  {{ columns.device('metrics') }},
  -- The kind of core: `cube` or `vector`; `core` on a chip whose AI Cores do both.
  metrics.core,
  -- The core's number.
  metrics.core_id,
  -- The metric, as in `kernel_metrics`. A ratio is of the cycles in which the core ran tasks.
  metrics.metric,
  -- Its value. A bandwidth is at the rated frequency.
  metrics.value,
  -- `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  metrics.unit
FROM {{ ref('core.core_metrics') }} AS metrics
