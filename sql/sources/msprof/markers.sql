-- The markers of mstx and msproftx.
-- Into: core.markers.
-- Storage: view.
-- Needs: sources.msprof.host.markers.
SELECT
  capture_id, marker_index, message AS name, domain, kind, thread_id, start_ns, duration_ns,
  device_id, stream_id, task_id, device_start_ns, device_duration_ns,
  CASE
    WHEN is_mstx THEN json_object('event_type', kind, 'domain', coalesce(domain, 'invalid'))
    ELSE json_object(
      'Category', category::VARCHAR, 'Payload_type', payload_type, 'Payload_value', payload_value,
      'Message_type', message_type, 'event_type', kind
    )
  END AS trace_args
FROM {{ ref('sources.msprof.host.markers') }}
