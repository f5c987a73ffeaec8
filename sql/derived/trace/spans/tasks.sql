-- The Ascend Hardware process: tasks, a lane for each stream. Sub-tasks stand in for their task.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.tasks.
{% import 'macros/trace.sql' as trace %}
WITH
  kinds AS (
    SELECT
      capture_id, task_kind_id, is_announced, has_arrow, copy_bytes,
      coalesce(op_name, task_type, role) AS name,
      CASE
        WHEN task_type = 'MEMCPY_ASYNC' THEN coalesce(device_type, task_type)
        WHEN is_kernel THEN coalesce(task_type, 'KERNEL')
        ELSE task_type
      END AS shown_type,
      {{ trace.string('name') }} AS name_json,
      concat(
        '"Model Id":', coalesce(CASE WHEN is_announced THEN model_id END, {{ trace.NO_ID }}),
        ',"Task Type":' || {{ trace.string('shown_type') }},
        ',"Subtask Id":', coalesce(context_id, {{ trace.NO_ID }}),
        ',"size(B)":' || copy_bytes || ',"operation":' || {{ trace.string('copy_direction') }}
      ) AS shared_args
    FROM {{ ref('core.task_kinds') }}
    WHERE NOT has_subtasks
  )

SELECT
  capture_id,
  {{ trace.span_id('task', 'task_index') }} AS span_id,
  pid,
  coalesce(logical_stream_id, stream_id, {{ trace.NO_STREAM_LANE }}) AS tid,
  name,
  name_json,
  start_ns,
  duration_ns,
  concat(
    '{', shared_args, ',"Physic Stream Id":' || stream_id, ',"Task Id":' || task_id,
    ',"Batch Id":' || batch_id,
    ',"connection_id":', coalesce(CASE WHEN is_announced THEN call_index END, -1),
    ',"bandwidth(GB/s)":' || copy_bytes / nullif(duration_ns, 0), '}'
  ) AS args,
  task_index,
  call_index,
  has_arrow
FROM {{ ref('core.tasks') }} AS task
JOIN kinds USING (capture_id, task_kind_id)
JOIN {{ trace.process('Ascend Hardware') }} AS process USING (capture_id, device_id)
LEFT JOIN {{ ref('core.streams') }} AS stream USING (capture_id, stream_id)
