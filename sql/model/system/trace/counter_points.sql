-- The AI Core Freq process: each reading, and the last one again where the capture ends.
-- Grain: one row per point.
-- Key: capture_id, pid, start_ns.
{% import 'macros/trace.sql' as trace %}
WITH
  readings AS (
    SELECT capture_id, device_id, start_ns, value
    FROM {{ ref('model.readings') }}
    WHERE series = 'core_frequency'
  ),

  closings AS (
    SELECT capture_id, device_id, device.end_ns, arg_max(value, readings.start_ns)
    FROM readings
    JOIN {{ ref('model.devices') }} AS device USING (capture_id, device_id)
    GROUP BY ALL
    HAVING device.end_ns > max(readings.start_ns)
  )

SELECT
  capture_id,
  -- The process's number in the trace.
  {{ trace.pid('AI Core Freq', 'device_id') }} AS pid,
  -- The counter's name.
  'AI Core Freq' AS name,
  point.start_ns,
  -- The value, as a JSON object.
  concat('{"MHz":', point.value::BIGINT, '}') AS args
FROM (FROM readings UNION ALL FROM closings) AS point
JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
