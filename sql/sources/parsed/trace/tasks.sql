-- What the devices ran. A span is named after its op, or else after the runtime's type of task.
-- Grain: one row per task.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_events.
{% import 'macros/trace.sql' as exported %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id,
  row_index,
  device_id,
  coalesce({{ parsed.small_id('stream_id') }}, {{ parsed.id('tid', exported.NO_STREAM_LANE - 1) }})
    ::INTEGER AS stream_id,
  {{ parsed.id('task_id') }} AS task_id,
  {{ parsed.small_id('batch_id') }} AS batch_id,
  {{ parsed.small_id('context_id') }} AS context_id,
  {{ parsed.id('model_id') }} AS model_id,
  start_ns,
  duration_ns,
  {{ parsed.known('name') }} AS name,
  task_type,
  {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id,
  size_bytes AS copy_bytes,
  operation AS copy_direction
FROM {{ trace.events("phase = 'X' AND task_type IS NOT NULL") }} AS event
WHERE coalesce(process_role, 'tasks') = 'tasks'
