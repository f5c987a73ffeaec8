-- The counters, as data/series.csv names them. A rate stands at the end of its interval, as in the
-- vendor's trace.
-- Grain: one row per point.
-- Key: none.
WITH
  -- Most components never hold memory, and would each be an empty lane.
  used AS (
    FROM {{ ref('derived.trace.samples') }} AS sample
    JOIN {{ ref('data.series') }} AS known USING (series)
    QUALIFY NOT hides_unused
      OR max(value) OVER (PARTITION BY capture_id, device_id, series, component) > 0
  )

SELECT
  capture_id,
  pid,
  -- The counter's name, which needs no escaping.
  replace(counter, '*', coalesce(component, '')) AS name,
  at_ns AS start_ns,
  concat(
    '{"', value_name, '":',
    CASE shape WHEN 'setting' THEN value::BIGINT::VARCHAR ELSE (value * trace_factor)::VARCHAR END,
    '}'
  ) AS args
FROM used
JOIN {{ ref('derived.trace.processes') }} AS processes USING (capture_id, device_id, process)
JOIN {{ ref('derived.trace.origins') }} AS origin USING (capture_id)
WHERE value IS NOT NULL AND at_ns >= origin_ns
