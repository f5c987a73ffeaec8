-- The counters of each task, from the SQLite file if that has them.
-- Grain: one row per counter of a task.
-- Key: none.
-- Needs: sources.parsed.counters.names.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% set TASKS = ref('sources.parsed.counters.sqlite_tasks') %}
WITH
  -- Numbering is slow, so only the counters of replays go through it.
  turns AS NOT MATERIALIZED (
    SELECT capture_id, global_task_id, name_text, value, 1 AS turn, false AS is_repeated
    FROM {{ ref('raw.sqlite_task_pmu_info') }}
    UNION ALL
    SELECT
      capture_id, global_task_id, name_text, value,
      row_number() OVER (PARTITION BY capture_id, global_task_id, name_text ORDER BY row_index),
      true
    FROM {{ ref('raw.sqlite_task_pmu_info') }} AS counter
    SEMI JOIN (FROM {{ TASKS }} WHERE is_repeated) AS task USING (capture_id, global_task_id)
  )

SELECT capture_id, task_index, core, metric, unit, value * factor AS value
FROM turns AS counter
JOIN {{ TASKS }} AS task USING (capture_id, global_task_id, turn, is_repeated)
JOIN {{ ref('sources.parsed.counters.names') }} AS names USING (capture_id, name_text)
UNION ALL
SELECT counter.capture_id, task_index, core, metric, unit, value * factor
FROM {{ parsed.rows('parsed_op_counters') }} AS counter
JOIN (
  FROM {{ ref('sources.parsed.merging.op_tasks') }} AS own
  ANTI JOIN {{ TASKS }} AS better USING (capture_id, task_index)
) AS task ON counter.capture_id = task.capture_id AND counter.row_index = task.op_index
JOIN (FROM {{ ref('sources.parsed.counters.names') }} WHERE name_text IS NULL) AS names
  ON counter.capture_id = names.capture_id AND counter.name = names.name
