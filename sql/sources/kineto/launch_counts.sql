-- How many tasks have a launch, and the reverse. Correlation ids count up, so a task whose id is
-- below every call's was launched before collection began.
-- Grain: one row per capture and device. Launches name no device, so theirs is NULL.
-- Key: capture_id, device_id.
-- Storage: temporary.
WITH
  recorded AS (
    SELECT
      capture_id, min(correlation_id) AS first_id, count(*) FILTER (is_kernel) AS launch_count
    FROM {{ ref('sources.kineto.launches') }}
    GROUP BY ALL
  ),

  tasks AS (
    SELECT
      capture_id, device_id,
      count(call_index) AS found_count,
      count(*) FILTER (call_index IS NOT NULL OR (correlation_id < first_id) IS NOT TRUE)
        AS total_count,
      count(*) FILTER (is_kernel) AS kernel_count
    FROM {{ ref('sources.kineto.executions') }} AS task
    LEFT JOIN recorded USING (capture_id)
    GROUP BY ALL
  ),

  kernels AS (
    SELECT capture_id, sum(kernel_count)::BIGINT AS kernel_count FROM tasks GROUP BY ALL
  )

SELECT capture_id, device_id, found_count, total_count FROM tasks
UNION ALL
SELECT capture_id, NULL, least(coalesce(kernel_count, 0), launch_count), launch_count
FROM recorded
LEFT JOIN kernels USING (capture_id)
