-- A rank of a larger job that ran kernels, and no communication op.
-- Grain: one row per device.
-- Key: capture_id, device_id.
WITH
  groups AS (
    SELECT capture_id, max(rank_count) AS largest_count
    FROM {{ ref('core.parallel_groups') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  'info' AS severity,
  format(
    'The job has {:,} ranks, but this rank recorded no communication operator. Any time that '
      || 'it waited for other ranks is counted as idle time or compute time.',
    greatest(world_size, largest_count)
  ) AS evidence
FROM {{ ref('derived.totals.devices') }} AS device
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN groups USING (capture_id)
WHERE greatest(world_size, largest_count) > 1
  AND 'kernels' IN capabilities AND 'communication' NOT IN capabilities
