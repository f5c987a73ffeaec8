-- The captures that show no sign of other ranks, and those of kernels that were measured alone.
-- Grain: one row per such capture.
-- Key: capture_id.
SELECT capture_id, bool_or(process.capture_id IS NOT NULL) AS has_timeline
FROM {{ ref('derived.totals.devices') }} AS device
LEFT JOIN {{ ref('core.processes') }} AS process USING (capture_id)
GROUP BY capture_id
HAVING coalesce(max(greatest(device.rank, process.rank, world_size - 1)), 0) = 0
  AND count(window_ns) <= 1
  -- Files that cannot show collectives have that capability whatever ran.
  AND NOT bool_or(
    coalesce(exposed_ns, 0) > 0
    OR ('communication' IN capabilities AND 'lacks_collectives' NOT IN capabilities)
  )
