-- Whether the sides are compared by their steps, and whether they may be loops over one kernel.
-- Grain: one row.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  steps AS (
    SELECT side, device_key, count(*) AS step_count
    FROM {{ ref('commands.diff.ordered_steps') }}
    GROUP BY ALL
  ),

  -- This costs little, and spares an ordinary job the search for a lone kernel.
  calls AS (
    SELECT side, coalesce(op_type, op_name) AS op, sum(task_count) AS call_count
    FROM (
      SELECT side, capture_id, task_kind_id, count(*) AS task_count
      FROM {{ ref('core.tasks') }}
      GROUP BY ALL
    ) AS counted
    JOIN {{ ref('core.task_kinds') }} AS kind USING (side, capture_id, task_kind_id)
    WHERE is_kernel AND is_op AND role = 'compute'
    GROUP BY ALL
  ),

  frequent AS (
    FROM calls
    QUALIFY call_count
      > {{ threshold('loops', 'setup_ratio') }} * max(call_count) OVER (PARTITION BY side)
  )

SELECT
  count(*) > 0 AS has_jobs,
  has_jobs AND count(step_count) = count(*) AND {{ not iterations }} AS is_per_step,
  coalesce(max(step_count) = 1, false) AS has_single_steps,
  (SELECT count(*) = 2 FROM frequent) AS has_dominant_kernels,
  (SELECT count(*) > 0 FROM {{ ref('core.launches') }}) AS has_launches
FROM {{ ref('commands.diff.units') }} AS unit
LEFT JOIN steps USING (side, device_key)
