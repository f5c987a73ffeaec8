-- How much of its work the worst device of each side lacks.
-- Grain: one row per side with a device that ran or was given tasks.
WITH
  shares AS (
    SELECT
      side,
      -- The task that turns the profiler on has no launch in a sound capture.
      greatest(total_count - found_count - (measure = 'tasks_with_launch')::INTEGER, 0)
        / nullif(total_count, 0) AS lost_ratio
    FROM {{ ref('v1.coverage') }}
    WHERE measure IN ('tasks_with_launch', 'launches_with_task', 'kernels_with_name')
  )

SELECT side, max(lost_ratio) AS lost_ratio FROM shares GROUP BY side
