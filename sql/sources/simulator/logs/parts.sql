-- The files of the logs, by how their starts find their ends.
-- Grain: one row per file.
-- Key: capture_id, file_id.
-- Storage: stored.
-- Needs: raw.simulator_ticks.
WITH
  files AS (
    SELECT
      capture_id, file_id, max(execution_id) > 0 AS has_ids,
      count(*) FILTER (is_end = 0) AS start_count, count(*) AS line_count
    FROM {{ ref('raw.simulator_ticks') }}
    GROUP BY ALL
  ),

  losses AS (
    SELECT capture_id, path, bool_or(code = 'log_damaged') AS has_hole
    FROM {{ ref('raw.issues') }}
    WHERE severity = 'data_loss'
    GROUP BY ALL
  )

SELECT
  capture_id, file_id, timeline_id, start_count,
  line_count - start_count AS end_count,
  CASE
    WHEN bool_or(has_ids) OVER same_core THEN 'id'
    WHEN bool_or(has_hole) OVER same_core THEN 'time'
    ELSE 'order'
  END AS paired_by
FROM {{ ref('sources.simulator.timelines') }} AS timeline
JOIN files USING (capture_id, file_id)
LEFT JOIN losses USING (capture_id, path)
WINDOW same_core AS (PARTITION BY capture_id, timeline_id)
