-- Each device's rank in its job: as recorded, or else from its communication.
-- Grain: one row per device folder.
-- Key: capture_id, device_id.
-- Storage: stored.
WITH
  memberships AS (
    SELECT DISTINCT capture_id, device_id, rank_count, local_rank, group_name
    FROM {{ ref('sources.msprof.communication.collectives') }}
    WHERE rank_count IS NOT NULL
  ),

  -- A rank counts within its group, and the largest group is the whole job.
  communication_ranks AS (
    SELECT
      capture_id,
      device_id,
      TRY_CAST(first(local_rank ORDER BY rank_count DESC, local_rank) AS INTEGER) AS rank,
      first(concat(rank_count, ' ', group_name) ORDER BY rank_count DESC, group_name) AS world
    FROM memberships
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id,
  coalesce(device.rank, communication.rank) AS rank,
  -- The size and the name of its largest group.
  world
FROM {{ ref('sources.msprof.metadata.devices') }} AS device
LEFT JOIN communication_ranks AS communication USING (capture_id, device_id)
