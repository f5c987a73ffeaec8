-- The samples that the trace draws, as data/series.csv names them.
-- Grain: one row per sample.
-- Key: none.
{% import 'macros/series.sql' as series %}
WITH
  -- Most components never hold memory, and would each be an empty lane.
  used AS (
    FROM {{ ref('derived.trace.samples') }} AS sample
    JOIN (FROM {{ ref('data.series') }} WHERE process IS NOT NULL) AS known USING (series)
    QUALIFY NOT hides_unused
      OR max(value) OVER (PARTITION BY capture_id, device_id, series, component) > 0
  )

SELECT
  used.capture_id,
  pid,
  unit = 'bytes' AS is_amount,
  replace(counter, '*', coalesce(component, '')) AS name,
  replace(value_name, '*', coalesce(component, '')) AS value_name,
  {{ series.shown_ns('shape') }} AS start_ns,
  shape = 'setting' AS is_whole,
  value * trace_factor AS shown_value
FROM used
JOIN {{ ref('derived.trace.processes') }} AS processes
  ON used.capture_id = processes.capture_id
  AND used.process = processes.process
  AND (used.device_id IS NOT DISTINCT FROM processes.device_id)
JOIN {{ ref('derived.trace.origins') }} AS origin ON used.capture_id = origin.capture_id
WHERE isfinite(shown_value) AND start_ns >= origin_ns
