-- What each task adds to the device time of its operator: its own if it is work, and that of the
-- collective whose first task it is.
-- Grain: one row per task that has a launch of its own.
-- Key: capture_id, task_index.
WITH
  collectives AS (
    SELECT capture_id, collective_index AS task_index, duration_ns
    FROM {{ ref('core.collectives') }}
    WHERE NOT is_fused
  )

SELECT
  request.*,
  kind.is_kernel,
  CASE WHEN kind.role IN ('helper', 'wait') THEN 0 ELSE task.duration_ns END
    + coalesce(collective.duration_ns, 0) AS device_ns
FROM {{ ref('core.task_requests') }} AS request
JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
LEFT JOIN collectives AS collective USING (capture_id, task_index)
