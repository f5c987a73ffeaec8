-- The series. A rate is the mean since the sample before.
-- Into: core.samples.
-- Needs: sources.parsed.merging.samples.
{% set rates = table('series') | selectattr('shape', 'eq', 'rate') | map(attribute='series') %}
WITH
  samples AS NOT MATERIALIZED (
    SELECT
      capture_id, device_id, series, component, at_ns, value, row_index AS position,
      series IN {{ rates | list }} AS is_rate
    FROM {{ ref('sources.parsed.merging.samples') }}
  )

SELECT * EXCLUDE (is_rate), NULL AS interval_ns FROM samples WHERE NOT is_rate
UNION ALL
SELECT
  * EXCLUDE (is_rate),
  at_ns - lag(at_ns) OVER (PARTITION BY capture_id, device_id, series, component ORDER BY at_ns)
FROM samples
WHERE is_rate
