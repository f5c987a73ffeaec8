-- Whether each side runs one kernel on one shape, apart from its set-up.
-- Grain: one row.
{% import 'macros/columns.sql' as columns %}
WITH
  sides AS (
    SELECT side, min(op) AS op, avg(call_count) AS call_count
    FROM {{ ref('commands.diff.loops.ops') }}
    WHERE fit <> 'setup'
    GROUP BY side
    -- Kernels without a name may be any number of different ones.
    HAVING count(DISTINCT op) = 1 AND bool_and(kind = 'compute' AND op <> {{ columns.UNNAMED }})
      AND min(min_shapes) IS NOT DISTINCT FROM max(max_shapes)
  )

SELECT
  count(*) = 2 AS is_lone,
  count(DISTINCT op) = 1 AS has_same_kernel,
  count(DISTINCT call_count) = 1 AS has_same_calls
FROM sides
