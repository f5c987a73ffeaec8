-- Users' markers: on their thread, in a process of their own, and on the stream that they mark.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'macros/trace.sql' as trace with context %}
SELECT
  {{ trace.span(
    'marker', '(2 * marker_index)', 'Markers', trace.HOST, 'thread_id',
    'message', trace.string('message'), 'marker.start_ns', 'marker.duration_ns'
  ) }},
  -- The span's details, as a JSON object.
  CASE
    WHEN is_mstx THEN json_object('event_type', kind, 'domain', coalesce(domain, 'invalid'))
    ELSE json_object(
      'Category', category::VARCHAR, 'Payload_type', payload_type, 'Payload_value', payload_value,
      'Message_type', message_type, 'event_type', kind
    )
  END::VARCHAR AS args
FROM {{ ref('sources.msprof.host.markers') }} AS marker
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)

UNION ALL

SELECT
  {{ trace.span(
    'marker', '(2 * marker_index + 1)', 'Ascend Hardware', 'device_id', 'stream_id',
    'message', trace.string('message'), 'device_start_ns', 'device_duration_ns'
  ) }},
  json_object('Physic Stream Id', stream_id, 'Task Id', task_id)::VARCHAR
FROM {{ ref('sources.msprof.host.markers') }} AS marker
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
WHERE device_id IS NOT NULL
