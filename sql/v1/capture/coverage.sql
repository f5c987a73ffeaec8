-- How much of each device's work could be tied to the records that explain it. A low share means
-- that something was not collected, or was lost.
-- Grain: one row per device and measure.
-- Key: device_key, measure.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('coverage') }},
  {{ columns.device('coverage') }},
  -- `tasks_with_launch`, `launches_with_task`, `kernels_with_name`, `kernels_with_shapes`,
  -- `kernels_with_counters`; with graphs `replayed_kernels_with_task`; and in a PyTorch capture
  -- `kernels_with_torch_op`.
  coverage.measure,
  -- How many have what the measure names.
  coverage.found_count,
  -- How many could have it. Tasks and launches that need no partner, such as those of a warm-up,
  -- are left out. Only kernels on cube or vector cores can have counters.
  coverage.total_count,
  -- The share that have it, from 0 to 1.
  coverage.found_count / nullif(coverage.total_count, 0) AS found_ratio
FROM (
  FROM {{ ref('core.coverage') }} UNION ALL BY NAME FROM {{ ref('derived.framework.coverage') }}
) AS coverage
