-- The counters of each task, from the SQLite file if that has them.
-- Grain: one row per counter of a task.
-- Key: none.
-- Needs: sources.parsed.counters.names.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT capture_id, task_index, core, metric, unit, value * factor AS value
FROM {{ ref('raw.sqlite_task_pmu_info') }} AS counter
JOIN {{ ref('sources.parsed.counters.sqlite_tasks') }} AS task USING (capture_id, global_task_id)
JOIN {{ ref('sources.parsed.counters.names') }} AS names USING (capture_id, name_text)
UNION ALL
SELECT counter.capture_id, task_index, core, metric, unit, value * factor
FROM {{ parsed.rows('parsed_op_counters') }} AS counter
JOIN (
  FROM {{ ref('sources.parsed.merging.op_tasks') }} AS own
  ANTI JOIN {{ ref('sources.parsed.counters.sqlite_tasks') }} AS better
    USING (capture_id, task_index)
) AS task ON counter.capture_id = task.capture_id AND counter.row_index = task.op_index
JOIN (FROM {{ ref('sources.parsed.counters.names') }} WHERE name_text IS NULL) AS names
  ON counter.capture_id = names.capture_id AND counter.name = names.name
