-- What the devices ran, each with what a table of ops says of it.
-- Grain: one row per task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'sources/parsed/macros/facts.sql' as facts %}
WITH
  described AS (
    SELECT * EXCLUDE (row_index), row_index AS task_index
    FROM {{ ref('sources.parsed.sqlite.ops') }}
    UNION ALL BY NAME
    SELECT op.* EXCLUDE (row_index), own.task_index
    FROM {{ ref('sources.parsed.tables.ops') }} AS op
    JOIN {{ ref('sources.parsed.merging.op_tasks') }} AS own
      ON op.capture_id = own.capture_id AND op.row_index = own.op_index
    ANTI JOIN {{ ref('sources.parsed.sqlite.ops') }} AS better
      ON own.capture_id = better.capture_id AND own.task_index = better.row_index
  ),

  logged AS (
    SELECT *, row_index AS task_index FROM {{ ref('sources.parsed.merging.logged_tasks') }}
  )

SELECT
  capture_id,
  task_index,
  coalesce(logged.device_id, op.device_id, usual_device_id) AS device_id,
  {% for column in ('stream_id', 'task_id', 'context_id', 'model_id', 'start_ns', 'duration_ns') %}
  coalesce(logged.{{ column }}, op.{{ column }}) AS {{ column }},
  {% endfor %}
  coalesce(op.name, logged.name) AS name,
  op.start_ns IS NOT NULL OR {{ facts.is_op('logged.name', 'logged.task_type') }} AS is_op,
  op.task_type AS op_task_type,
  logged.task_type,
  {% for column in facts.OP + ['attributes'] %}
  op.{{ column }},
  {% endfor %}
  kernel_name, batch_id, connection_id, copy_bytes, copy_direction, has_subtasks
FROM logged
FULL JOIN described AS op USING (capture_id, task_index)
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
