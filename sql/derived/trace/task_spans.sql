-- The Ascend Hardware process: tasks, a lane for each stream. Sub-tasks stand in for their task.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/trace.sql' as trace with context %}
WITH
  texts AS (
    SELECT
      capture_id, task_kind_id, context_id, is_announced, copy_bytes,
      coalesce(op_name, task_type) AS span_name,
      CASE task_type WHEN 'MEMCPY_ASYNC' THEN device_type ELSE task_type END AS shown_type,
      {{ trace.string('span_name') }} AS name_json,
      concat(
        {{ trace.members({
          'Model Id': 'coalesce(CASE WHEN is_announced THEN model_id END, ' ~ codes.NONE ~ ')',
          'Task Type': trace.string('shown_type'),
          'Subtask Id': 'context_id',
        }) }}
      ) || coalesce(
        ',"size(B)":' || copy_bytes || ',"operation":' || {{ trace.string('copy_direction') }}, ''
      ) AS shared_args
    FROM {{ ref('sources.msprof.matching.task_kinds') }}
  )

SELECT
  {{ trace.span(
    'task', 'task_index', 'Ascend Hardware', 'device_id', 'coalesce(logical_stream_id, stream_id)',
    'span_name', 'name_json', 'task.start_ns', 'task.duration_ns'
  ) }},
  -- The span's details, as a JSON object.
  concat(
    '{', shared_args, ',',
    {{ trace.members({
      'Physic Stream Id': 'stream_id',
      'Task Id': 'task_id',
      'Batch Id': 'batch_id',
      'connection_id': 'coalesce(CASE WHEN is_announced THEN call_index END, -1)',
    }) }},
    ',"bandwidth(GB/s)":' || copy_bytes / nullif(task.duration_ns, 0),
    '}'
  ) AS args
FROM {{ ref('sources.msprof.matching.tasks') }} AS task
JOIN texts USING (capture_id, task_kind_id)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
LEFT JOIN {{ ref('sources.msprof.graphs.logical_streams') }} AS logical USING (capture_id, stream_id)
WHERE texts.context_id <> {{ codes.NONE }} OR task.last_context_id IS NULL
