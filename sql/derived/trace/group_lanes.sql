-- The first lane of each communication group. Those of its planes follow it. A group's fused ops
-- have lanes of their own, after all others.
-- Grain: one row per group on a device, and one more if it has fused ops.
-- Key: capture_id, device_id, group_id, is_fused.
-- Needs: core.collectives.
SELECT
  capture_id,
  device_id,
  coalesce(group_id, 0) AS group_id,
  is_fused,
  -- What the lane is named after. msprof-analyze tells groups apart by that, so those whose names
  -- are unknown are counted, as in older releases' traces.
  coalesce(op.group_name, CASE WHEN op.group_id IS NOT NULL THEN dense_rank() OVER (
    PARTITION BY capture_id, device_id, op.group_name ORDER BY op.group_id NULLS LAST
  ) - 1 END::VARCHAR) || CASE WHEN is_fused THEN ' Aicpu' ELSE '' END AS group_name,
  -- The lane of the group's ops.
  coalesce(
    sum(coalesce(max(last_plane_id) FILTER (last_plane_id < 1024), 0) + 2) OVER (
      PARTITION BY capture_id, device_id
      ORDER BY is_fused, op.group_name, op.group_id NULLS FIRST
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ),
    0
  )::BIGINT AS group_tid
FROM {{ ref('core.collectives') }} AS op
GROUP BY capture_id, device_id, op.group_id, is_fused, op.group_name
