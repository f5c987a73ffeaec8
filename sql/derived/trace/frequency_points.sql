-- The AI Core Freq process: each reading, and the last one again where the capture ends.
-- Grain: one row per point.
-- Key: capture_id, device_id, start_ns.
WITH
  readings AS (
    SELECT capture_id, device_id, start_ns, value
    FROM {{ ref('sources.msprof.samples.power_readings') }}
    WHERE series = 'core_frequency'
  )

FROM readings
UNION ALL
SELECT capture_id, device_id, device.end_ns, arg_max(value, readings.start_ns)
FROM readings
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
GROUP BY ALL
HAVING device.end_ns > max(readings.start_ns)
