-- The files of the logs, with what they hold.
-- Grain: one row per file.
-- Key: capture_id, file_id.
-- Storage: stored.
-- Needs: raw.simulator_logs.
WITH
  holes AS (
    SELECT DISTINCT capture_id, path FROM {{ ref('raw.issues') }} WHERE code = 'log_damaged'
  )

SELECT
  capture_id, file_id, timeline_id, line_count,
  is_end = 1 AS is_end,
  bool_or(has_ids = 1) OVER same_core AS has_ids,
  count(holes.path) OVER same_core > 0 AS has_hole
FROM {{ ref('sources.simulator.timelines') }} AS timeline
JOIN {{ ref('raw.simulator_logs') }} AS log USING (capture_id, file_id)
LEFT JOIN holes USING (capture_id, path)
WINDOW same_core AS (PARTITION BY capture_id, timeline_id)
