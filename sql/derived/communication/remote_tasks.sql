-- The tasks of collectives that have another rank at their other end.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
WITH
  kinds AS (
    SELECT
      capture_id, collective_task_kind_id, remote_rank, link, size_bytes,
      name ILIKE '%wait%' AS is_wait,
      (transport IS NOT DISTINCT FROM 'RDMA') AS is_posted,
      -- RDMA also sends signals, of four bytes.
      size_bytes > CASE WHEN is_posted THEN 4 ELSE 0 END AND is_wait IS NOT TRUE AS is_payload
    FROM {{ ref('core.collective_task_kinds') }}
    WHERE local_rank IS DISTINCT FROM remote_rank
      AND coalesce(remote_rank < rank_count, remote_rank IS NOT NULL)
  ),

  parts AS (
    FROM {{ ref('core.collective_tasks') }} AS part
    JOIN kinds USING (capture_id, collective_task_kind_id)
  )

SELECT
  parts.* EXCLUDE (is_master, rdma_gb_per_s),
  device_id,
  start_ns,
  -- An RDMA send only posts its payload, so its own duration says nothing.
  CASE
    WHEN is_posted THEN TRY_CAST(size_bytes / nullif(rdma_gb_per_s, 0) AS BIGINT)
    ELSE duration_ns
  END AS duration_ns
FROM {{ ref('core.tasks') }} AS task
JOIN parts USING (capture_id, task_index)
