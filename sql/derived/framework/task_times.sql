-- What each task adds to the device time of its operator. Kernels and copies add their own, and
-- the first task of a collective adds the collective's. Waiting for an event is no work.
-- Grain: one row per execution that has a launch of its own.
-- Key: capture_id, task_index.
SELECT
  launch.*,
  description.is_kernel,
  CASE
    WHEN description.is_communication THEN 0
    WHEN description.is_kernel OR description.runtime_type = 'MEMCPY_ASYNC' THEN task.duration_ns
    ELSE 0
  END + coalesce(collective.duration_ns, 0) AS device_ns
FROM {{ ref('sources.torch_npu.queue.task_requests') }} AS launch
JOIN {{ ref('sources.msprof.matching.tasks') }} AS task USING (capture_id, task_index)
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS description USING (capture_id, task_kind_id)
LEFT JOIN (
  SELECT capture_id, collective_index AS task_index, duration_ns
  FROM {{ ref('sources.msprof.communication.collectives') }}
  WHERE NOT is_fused
) AS collective USING (capture_id, task_index)
