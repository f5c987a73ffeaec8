-- What the devices ran. Unlike a trace, the table also has the task around sub-tasks.
-- Grain: one row per task or sub-task.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_task.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  executions AS MATERIALIZED (
    SELECT
      capture_id, row_index, global_task_id, start_ns, type,
      end_ns - start_ns AS duration_ns,
      {{ parsed.small_id('device_id') }} AS device_id,
      {{ parsed.small_id('stream_id') }} AS stream_id,
      {{ parsed.id('task_id') }} AS task_id,
      {{ parsed.small_id('context_id') }} AS context_id,
      {{ parsed.id('model_id') }} AS model_id,
      {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id
    FROM {{ sqlite.rows('task', ['type']) }} AS task
    WHERE start_ns >= 0 AND end_ns >= start_ns
  ),

  subtasks AS (
    SELECT DISTINCT capture_id, device_id, stream_id, task_id, start_ns + duration_ns AS end_ns
    FROM executions
    WHERE context_id IS NOT NULL
  ),

  wrappers AS (
    SELECT task.capture_id, task.row_index, true AS has_subtasks
    FROM (FROM executions WHERE context_id IS NULL) AS task
    ASOF JOIN subtasks AS part
      ON {{ rows.same('task', 'part', ['capture_id', 'device_id', 'stream_id', 'task_id']) }}
      AND task.start_ns <= part.end_ns
    WHERE part.end_ns <= task.start_ns + task.duration_ns + {{ parsed.SLACK_NS }}
  ),

  copies AS (
    SELECT capture_id, global_task_id, min(size_bytes) AS copy_bytes, min(name) AS copy_direction
    FROM {{ ref('raw.sqlite_memcpy_info') }} AS copied
    LEFT JOIN (FROM {{ ref('data.enums') }} WHERE enum_name = 'copy_direction') AS known
      ON copied.operation = known.code
    GROUP BY ALL
  )

SELECT
  task.* EXCLUDE (type),
  coalesce(op.name, task.type) AS name,
  task.type AS task_type,
  copy_bytes,
  copy_direction,
  has_subtasks
FROM executions AS task
LEFT JOIN {{ ref('sources.parsed.sqlite.op_facts') }} AS op USING (capture_id, global_task_id)
LEFT JOIN wrappers USING (capture_id, row_index)
LEFT JOIN copies USING (capture_id, global_task_id)
WHERE task.type IS DISTINCT FROM 'MsTx'
