-- Whose each device's rows are, and when their capture began.
-- Grain: one row per device that has a timeline.
-- Key: capture_id, device_id.
SELECT run, capture_id, device_id, device.rank, process.start_ns AS origin_ns
FROM {{ ref('derived.devices') }} AS device
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
JOIN {{ ref('core.processes') }} AS process USING (capture_id)
