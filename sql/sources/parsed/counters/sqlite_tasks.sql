-- The tasks that a SQLite file has counters for. Those of replays cannot be told apart.
-- Grain: one row per such task.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: raw.sqlite_task_pmu_info.
SELECT capture_id, global_task_id, min(row_index) AS task_index
FROM {{ ref('sources.parsed.sqlite.tasks') }} AS task
SEMI JOIN {{ ref('raw.sqlite_task_pmu_info') }} AS counter USING (capture_id, global_task_id)
GROUP BY ALL
HAVING count(*) = 1
