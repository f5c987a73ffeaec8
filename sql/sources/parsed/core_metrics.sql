-- The metrics of the sampled cores. The file has no units, and bandwidths are in bytes a second.
-- Into: core.core_metrics.
-- Needs: raw.sqlite_sample_pmu_summary.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  known AS (
    SELECT metric, regexp_replace(header, '\(.*\)$', '') AS name, min(unit) AS unit
    FROM {{ ref('data.counter_metrics') }} AS counted
    JOIN {{ ref('data.metric_formulas') }} AS formula USING (formula)
    GROUP BY ALL
  ),

  -- Whether a chip's AI Cores are cube cores does not show in these rows.
  kinds AS (
    SELECT capture_id, device_id, side
    FROM {{ ref('core.devices') }} AS device
    JOIN (SELECT DISTINCT chip, family FROM {{ ref('data.chips') }}) AS chip USING (chip)
    JOIN (FROM {{ ref('data.core_sides') }} WHERE NOT is_vector) AS sides USING (family)
  ),

  listed AS (
    SELECT * REPLACE ({{ parsed.small_id('device_id') }} AS device_id), metric AS name
    FROM {{ sqlite.rows('sample_pmu_summary', ['metric', 'core_type']) }} AS summary
  )

SELECT
  capture_id, device_id,
  CASE core_type WHEN 'AIV' THEN 'vector' ELSE coalesce(side, 'cube') END AS core,
  {{ parsed.small_id('core_id') }} AS core_id,
  coalesce(known.metric, name) AS metric,
  coalesce(known.unit, 'count') AS unit,
  max(value * CASE known.unit WHEN 'bytes' THEN 1024 WHEN 'GiB/s' THEN 2 ** -30 ELSE 1 END) AS value
FROM listed
LEFT JOIN known USING (name)
LEFT JOIN kinds USING (capture_id, device_id)
WHERE device_id IS NOT NULL AND (known.metric IS NOT NULL OR regexp_full_match(name, 'r[0-9a-f]+'))
GROUP BY ALL
