-- The first lane of each communication group. Those of its planes follow it.
-- Grain: one row per group on a device.
-- Key: capture_id, device_id, group_hash.
SELECT
  capture_id,
  device_id,
  group_hash,
  group_name,
  -- The lane of the group's ops.
  coalesce(
    sum(coalesce(max(last_plane_id) FILTER (last_plane_id < 1024), 0) + 2) OVER (
      PARTITION BY capture_id, device_id
      ORDER BY group_name, group_hash
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ),
    0
  )::BIGINT AS group_tid
FROM {{ ref('model.collectives') }}
GROUP BY capture_id, device_id, group_hash, group_name
