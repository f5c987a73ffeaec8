-- How many tasks the host launched. A flip record is not a launch.
-- Grain: one row per device that the host launched a task on.
-- Key: capture_id, device_id.
SELECT capture_id, device_id, count(*) AS launch_count
FROM {{ ref('model.tracks') }}
WHERE NOT is_flip
GROUP BY ALL
