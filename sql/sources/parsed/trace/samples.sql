-- The counters that data/series.csv knows, back in their own units. A value such as `acc_id` is no
-- reading, but the number of the component.
-- Grain: one row per value of a point.
-- Key: none.
-- Storage: temporary.
-- Needs: raw.parsed_readings.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
{% macro starred(text, pattern) -%}
CASE WHEN contains({{ pattern }}, '*') THEN substr(
        {{ text }}, strpos({{ pattern }}, '*'), len({{ text }}) - len({{ pattern }}) + 1
      ) END
{%- endmacro %}
WITH
  readings AS (
    SELECT
      capture_id, row_index, name AS key, value,
      regexp_matches(name, '(_id| ID)$') AS is_id,
      TRY_CAST(max(value) FILTER (is_id) OVER (PARTITION BY capture_id, row_index) AS BIGINT) AS id
    FROM {{ parsed.rows('parsed_readings') }} AS reading
    QUALIFY NOT is_id AND isfinite(value)
  ),

  -- Releases before 2026 spell one counter otherwise.
  points AS MATERIALIZED (
    SELECT
      capture_id, row_index, device_id, process_name, start_ns, key, id, readings.value,
      replace(name, '_band_width', '_bandwidth') AS name
    FROM {{ trace.events("phase = 'C'") }} AS event
    JOIN readings USING (capture_id, row_index)
  ),

  counters AS (
    SELECT DISTINCT ON (process_name, name, key)
      process_name, name, key, series, trace_factor, NOT is_on_device AS is_on_host,
      nullif(coalesce({{ starred('name', 'counter') }}, {{ starred('key', 'value_name') }}), '')
        AS component
    FROM (SELECT DISTINCT process_name, name, key FROM points) AS named
    JOIN {{ ref('data.series') }} AS known ON named.process_name = known.process
    JOIN {{ ref('data.trace_processes') }} AS listed USING (process)
    WHERE name GLOB counter AND key GLOB value_name
    ORDER BY process_name, name, key, contains(counter || value_name, '*')
  )

SELECT
  capture_id, row_index, device_id, is_on_host, series, start_ns AS at_ns,
  coalesce(component, id::VARCHAR) AS component,
  value / trace_factor AS value
FROM points
JOIN counters USING (process_name, name, key)
