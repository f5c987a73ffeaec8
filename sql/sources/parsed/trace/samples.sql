-- The counters that data/series.csv knows, back in their own units.
-- Grain: one row per point.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/trace.sql' as trace %}
WITH
  points AS MATERIALIZED (
    SELECT capture_id, row_index, device_id, process_name, name, start_ns, reading
    FROM {{ trace.events("phase = 'C'") }} AS event
  ),

  counters AS (
    SELECT
      process_name, name, series, trace_factor,
      nullif(regexp_extract(name, replace(counter, '*', '(.+)'), 1), '') AS component
    FROM (SELECT DISTINCT process_name, name FROM points) AS named
    JOIN {{ ref('data.series') }} AS known ON named.process_name = known.process
    WHERE name GLOB counter
  )

SELECT
  capture_id, row_index, device_id, series, component, start_ns AS at_ns,
  reading / trace_factor AS value
FROM points
JOIN counters USING (process_name, name)
