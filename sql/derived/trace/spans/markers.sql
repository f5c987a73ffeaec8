-- Users' markers: on their thread, in a process of their own, and on the stream that they mark.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.markers.
{% import 'macros/trace.sql' as trace %}
SELECT
  capture_id,
  {{ trace.span_id('marker', '(2 * marker_index)') }} AS span_id,
  pid,
  coalesce(thread_id, 0) AS tid,
  name,
  {{ trace.string('name') }} AS name_json,
  start_ns,
  duration_ns,
  coalesce(trace_args, '{}') AS args
FROM {{ ref('core.markers') }} AS marker
JOIN {{ trace.process('Markers') }} AS process USING (capture_id)
UNION ALL
SELECT
  capture_id, {{ trace.span_id('marker', '(2 * marker_index + 1)') }}, pid, stream_id, name,
  {{ trace.string('name') }}, device_start_ns, device_duration_ns,
  json_object('Physic Stream Id', stream_id, 'Task Id', task_id)::VARCHAR
FROM {{ ref('core.markers') }} AS marker
JOIN {{ trace.process('Ascend Hardware') }} AS process USING (capture_id, device_id)
