-- The series. A rate is the mean since the sample before, and an early rate until the next of its
-- series, of any component. The vendor repeats a setting that has not changed.
-- Into: core.samples.
-- Needs: sources.parsed.merging.samples.
WITH
  samples AS NOT MATERIALIZED (
    SELECT capture_id, device_id, series, component, at_ns, value, row_index AS position, shape
    FROM {{ ref('sources.parsed.merging.samples') }} AS sample
    JOIN {{ ref('data.series') }} AS known USING (series)
  )

SELECT * EXCLUDE (shape), NULL AS interval_ns FROM samples WHERE shape = 'level'
UNION ALL
SELECT * EXCLUDE (shape), nullif(at_ns - lag(at_ns) OVER in_order, 0)
FROM samples
WHERE shape IN ('rate', 'setting')
WINDOW in_order AS (PARTITION BY capture_id, device_id, series, component ORDER BY at_ns, position)
QUALIFY shape = 'rate' OR value IS DISTINCT FROM lag(value) OVER in_order
UNION ALL
SELECT * EXCLUDE (shape, next_ns) REPLACE (coalesce(next_ns, at_ns) AS at_ns), next_ns - at_ns
FROM (
  SELECT
    *,
    min(at_ns) OVER (
      PARTITION BY capture_id, series ORDER BY at_ns GROUPS BETWEEN 1 FOLLOWING AND 1 FOLLOWING
    ) AS next_ns
  FROM samples
  WHERE shape = 'early rate'
)
