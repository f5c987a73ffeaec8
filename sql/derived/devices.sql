-- Each device with its rank, which is as recorded or else from its communication, and its counts.
-- Grain: one row per device of a capture.
-- Key: capture_id, device_id.
-- Storage: stored.
WITH
  memberships AS (
    SELECT DISTINCT capture_id, device_id, rank_count, group_rank, group_name, group_id
    FROM {{ ref('core.collectives') }}
    WHERE rank_count IS NOT NULL
  ),

  -- A rank counts within its group, and the largest group is the whole job.
  communication_ranks AS (
    SELECT
      capture_id,
      device_id,
      TRY_CAST(first(group_rank ORDER BY rank_count DESC, group_rank) AS INTEGER) AS rank,
      first(concat(rank_count, ' ', group_name) ORDER BY rank_count DESC, group_name) AS world,
      list(DISTINCT group_id ORDER BY group_id) AS group_ids
    FROM memberships
    GROUP BY ALL
  ),

  -- Without the sizes, only a device that is in a single group shows its rank.
  lone_groups AS (
    SELECT capture_id, device_id, TRY_CAST(min(group_rank) AS INTEGER) AS rank
    FROM {{ ref('core.collectives') }}
    GROUP BY ALL
    HAVING min(group_id) = max(group_id) AND count(last_peer_rank) > 0
  ),

  counts AS (
    SELECT
      capture_id, device_id, count(*) AS task_count, count(*) FILTER (is_kernel) AS kernel_count
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    GROUP BY ALL
  )

SELECT
  device.* REPLACE (coalesce(device.rank, communication.rank, lone.rank) AS rank),
  -- The size and the name of its largest group.
  world,
  group_ids,
  coalesce(task_count, 0) AS task_count,
  coalesce(kernel_count, 0) AS kernel_count
FROM {{ ref('core.devices') }} AS device
LEFT JOIN communication_ranks AS communication USING (capture_id, device_id)
LEFT JOIN lone_groups AS lone USING (capture_id, device_id)
LEFT JOIN counts USING (capture_id, device_id)
