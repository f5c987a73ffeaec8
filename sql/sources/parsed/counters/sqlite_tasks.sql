-- The tasks that a SQLite file has counters for. The replays of a task share an id, and their
-- counters come in turn. Where some are missing, none can be placed.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: raw.sqlite_task_pmu_info.
WITH
  counted AS (
    SELECT capture_id, global_task_id, count(*) / count(DISTINCT name_text) AS turn_count
    FROM {{ ref('raw.sqlite_task_pmu_info') }}
    GROUP BY ALL
  )

SELECT
  capture_id,
  global_task_id,
  row_index AS task_index,
  row_number() OVER (same_id ORDER BY start_ns, row_index) AS turn,
  turn_count > 1 AS is_repeated
FROM {{ ref('sources.parsed.sqlite.tasks') }} AS task
JOIN counted USING (capture_id, global_task_id)
WINDOW same_id AS (PARTITION BY capture_id, global_task_id)
QUALIFY count(*) OVER same_id = turn_count
