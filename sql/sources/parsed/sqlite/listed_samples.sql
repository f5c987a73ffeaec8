-- The tables that data/sample_tables.csv lists, as series.
-- Grain: one row per sample of a series.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.sqlite_samples.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set STRINGS = ref('sources.parsed.sqlite.strings') %}
WITH
  cells AS (
    SELECT
      sample.* EXCLUDE (component, variant), is_on_device,
      CASE
        WHEN component_format = '%s' THEN named.text
        ELSE printf(replace(component_format, '%s', '%d'), component)
      END AS component,
      CASE
        WHEN variant_column IS NULL THEN ''
        WHEN usual_variant IS NULL THEN kind.text
        ELSE coalesce(sample.variant, usual_variant)::VARCHAR
      END AS variant
    FROM {{ parsed.rows('sqlite_samples') }} AS sample
    JOIN {{ ref('data.sample_tables') }} AS listed USING (table_name)
    LEFT JOIN {{ STRINGS }} AS named
      ON sample.capture_id = named.capture_id AND sample.component = named.id
    LEFT JOIN {{ STRINGS }} AS kind
      ON sample.capture_id = kind.capture_id AND sample.variant = kind.id
  )

SELECT
  capture_id, row_index, at_ns, series, component,
  {{ parsed.small_id('device_id') }} AS device_id,
  NOT is_on_device AS is_on_host,
  value / factor AS value
FROM cells
JOIN (
  SELECT * REPLACE (coalesce(variant, '') AS variant) FROM {{ ref('data.sample_columns') }}
) AS known USING (table_name, column_name, variant)
WHERE at_ns >= 0 AND isfinite(cells.value)
