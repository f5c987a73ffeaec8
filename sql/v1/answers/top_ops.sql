-- The kernel time of each device, summed by operator. To separate the input shapes of an operator,
-- use `op_history`.
-- Grain: one row per device, operator and kind of core.
-- Key: device_key, op, core_type.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/statistics.sql' as statistics %}
WITH
  -- Grouping by a number spares the many tasks their texts.
  ops AS (
    SELECT
      capture_id, task_kind_id, {{ columns.op('op_type', 'op_name') }} AS op,
      core_type,
      min(task_kind_id) OVER (PARTITION BY capture_id, op, core_type) AS op_id
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
  ),

  totals AS (
    SELECT
      capture_id, device_id,
      op_id AS task_kind_id,
      {{ statistics.of('duration_ns') }}
    FROM {{ ref('core.tasks') }} AS task
    JOIN ops USING (capture_id, task_kind_id)
    GROUP BY capture_id, device_id, op_id
  )

SELECT
  {{ columns.owner('owner') }},
  -- The operator type, or the operator name if no type was recorded, as at profiling level 0.
  -- Kernels that have no name appear as `(unnamed)`.
  ops.op,
  -- The kind of core that ran the operator, as in `kernels.core_type`.
  ops.core_type,
  {{ statistics.columns('totals') }},
  -- The total duration of all kernels on the device. Kernels can overlap, so this is not wall-clock
  -- time.
  (sum(totals.total_ns) OVER same_device)::BIGINT AS all_kernels_ns,
  -- The operator's `total_ns` as a share of `all_kernels_ns`.
  totals.total_ns / nullif(all_kernels_ns, 0) AS all_kernels_ratio,
  -- The position of the operator on its device when sorted by `total_ns`. The largest is 1.
  row_number() OVER (same_device ORDER BY totals.total_ns DESC, ops.op, ops.core_type) AS position
FROM totals
JOIN ops USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
WINDOW same_device AS (PARTITION BY owner.capture_id, owner.device_id)
