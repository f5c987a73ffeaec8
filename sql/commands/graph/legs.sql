-- A leg is one device's part in a stretch of steps.
-- Storage: temporary.
SELECT leg_id, stretch_number, device.*, min(start_ns) AS from_ns, max(end_ns) AS until_ns
FROM {{ ref('commands.graph.replayed_steps') }} AS step
JOIN {{ ref('commands.graph.devices') }} AS device USING (job_id, device_key, worker_key)
GROUP BY ALL
