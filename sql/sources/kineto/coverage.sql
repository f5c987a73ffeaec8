-- How many tasks could be tied to a launch. The reverse is known only where there is one device.
-- Into: core.coverage.
WITH
  only_devices AS (
    SELECT capture_id, min(device_id) AS device_id
    FROM {{ ref('core.devices') }}
    GROUP BY ALL
    HAVING count(*) = 1
  )

SELECT *, 'tasks_with_launch' AS measure
FROM {{ ref('sources.kineto.launch_counts') }}
WHERE device_id IS NOT NULL
UNION ALL
SELECT capture_id, device.device_id, found_count, total_count, 'launches_with_task'
FROM {{ ref('sources.kineto.launch_counts') }} AS counts
JOIN only_devices AS device USING (capture_id)
WHERE counts.device_id IS NULL
