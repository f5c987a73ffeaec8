-- The first lane of each communication group. Those of its planes follow it.
-- Grain: one row per group on a device.
-- Key: capture_id, device_id, group_label.
SELECT
  capture_id,
  device_id,
  -- The group's name, or `N/A`.
  coalesce(group_name, 'N/A') AS group_label,
  -- The lane of the group's ops.
  coalesce(
    sum(coalesce(max(last_plane_id) FILTER (last_plane_id < 1024), 0) + 2) OVER (
      PARTITION BY capture_id, device_id
      ORDER BY group_label
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ),
    0
  )::BIGINT AS group_tid
FROM {{ ref('model.collectives') }}
GROUP BY capture_id, device_id, group_label
