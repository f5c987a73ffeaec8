-- The copies that the host launched on each device, added up by their size and direction.
-- Grain: one row per device, size and direction.
-- Key: capture_id, device_id, copy_bytes, copy_direction.
-- Storage: stored.
-- Needs: core.tasks.
SELECT
  capture_id, device_id, copy_bytes, copy_direction,
  count(*) AS transfer_count,
  sum(duration_ns)::BIGINT AS duration_ns
FROM {{ ref('core.tasks') }} AS task
JOIN (FROM {{ ref('core.task_kinds') }} WHERE role = 'copy') AS kind
  USING (capture_id, task_kind_id)
WHERE queued_ns IS NOT NULL
GROUP BY ALL
