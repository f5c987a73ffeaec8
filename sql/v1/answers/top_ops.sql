-- The kernels of each device, added up by their op. `op_history` tells shapes apart.
-- Grain: one row per device, op and kind of core.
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
  -- The op's type, or its name where no type was recorded, as at profiling level 0. Kernels
  -- without a name are `(unnamed)`.
  ops.op,
  -- What ran it, as in `kernels`.
  ops.core_type,
  {{ statistics.columns('totals') }},
  -- The sum of the durations of all the device's kernels. Kernels overlap, so it is no wall time.
  (sum(totals.total_ns) OVER same_device)::BIGINT AS all_kernels_ns,
  -- The op's share of that sum.
  totals.total_ns / nullif(all_kernels_ns, 0) AS all_kernels_ratio,
  -- Its place on the device, from 1 for the greatest `total_ns`.
  row_number() OVER (same_device ORDER BY totals.total_ns DESC, ops.op, ops.core_type) AS position
FROM totals
JOIN ops USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
WINDOW same_device AS (PARTITION BY owner.capture_id, owner.device_id)
