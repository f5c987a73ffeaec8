-- How much of the work of each device could be matched with the records that describe it. A low
-- share means that some data was not collected or was lost.
-- Grain: one row per device and measure.
-- Key: device_key, measure.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('coverage') }},
  {{ columns.device('coverage') }},
  -- What is counted: `tasks_with_launch`, `launches_with_task`, `kernels_with_name`,
  -- `kernels_with_shapes` or `kernels_with_counters`. A capture with graphs also has
  -- `replayed_kernels_with_task`, and a PyTorch capture also has `kernels_with_torch_op`.
  coverage.measure,
  -- The number of tasks, launches or kernels that have the data that `measure` names.
  coverage.found_count,
  -- The number of tasks, launches or kernels that could have the data that `measure` names. Tasks
  -- and launches that do not need a match, such as during warm-up, are excluded. Only kernels on
  -- Cube or Vector cores can have counters.
  coverage.total_count,
  -- `found_count` divided by `total_count`, from 0 to 1. NULL if `total_count` is 0.
  coverage.found_count / nullif(coverage.total_count, 0) AS found_ratio
FROM (
  FROM {{ ref('core.coverage') }} UNION ALL BY NAME FROM {{ ref('derived.framework.coverage') }}
) AS coverage
