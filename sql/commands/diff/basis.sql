-- What both sides have: whether every device has steps, and how finely ops can be matched.
-- Grain: one row.
WITH
  detail AS (
    SELECT side, count(op_type) > 0 AS has_types, count(input_shapes) > 0 AS has_shapes
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
    GROUP BY side
  ),

  stepped AS (
    SELECT coalesce(bool_and(step.side IS NOT NULL), false) AS is_per_step
    FROM {{ ref('commands.diff.units') }} AS unit
    LEFT JOIN (
      SELECT DISTINCT side, device_key FROM {{ ref('commands.diff.ordered_steps') }}
    ) AS step
      USING (side, device_key)
  )

SELECT
  (FROM stepped) AS is_per_step,
  coalesce(bool_and(has_types), true) AS has_types,
  coalesce(bool_and(has_types AND has_shapes), true) AS has_shapes
FROM detail
