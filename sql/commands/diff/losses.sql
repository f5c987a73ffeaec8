-- How much of its work the worst device of each side lacks.
-- Grain: one row per side with a device that ran or was given tasks.
SELECT side, max(1 - found_ratio) AS lost_ratio
FROM {{ ref('v1.capture.coverage') }}
WHERE measure IN ('tasks_with_launch', 'launches_with_task', 'replayed_kernels_with_task')
GROUP BY side
