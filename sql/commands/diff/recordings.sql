-- Whether the sides are one recording in two forms: the same ops at the same times.
-- Grain: one row.
{% import 'commands/macros/rounding.sql' as rounding %}
WITH
  sides AS (
    SELECT
      side, count(*) AS op_count, sum(duration_ns) AS total_ns, min(start_ns) AS first_ns,
      max(start_ns) AS last_ns
    FROM {{ ref('commands.diff.work') }}
    GROUP BY side
  )

SELECT
  count(*) = 2
  AND min(op_count) = max(op_count)
  AND max(total_ns) - min(total_ns) <= {{ rounding.DURATION_NS }} * max(op_count)
  AND max(first_ns) - min(first_ns) <= {{ rounding.START_NS }}
  AND max(last_ns) - min(last_ns) <= {{ rounding.START_NS }} AS is_same
FROM sides
