-- Users' markers.
-- Into: core.markers.
-- Needs: raw.sqlite_mstx_events or raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  markers AS (
    {{ parsed.best_of(['sqlite.markers', 'trace.markers']) }}
  )

SELECT
  capture_id, row_index AS marker_index, name, kind, thread_id, start_ns, duration_ns, stream_id,
  task_id, device_start_ns, device_duration_ns,
  nullif(markers.domain, 'invalid') AS domain,
  CASE WHEN is_on_device THEN coalesce(markers.device_id, usual_device_id) END AS device_id,
  json_object('event_type', kind, 'domain', coalesce(markers.domain, 'invalid')) AS trace_args
FROM markers
JOIN {{ ref('sources.parsed.merging.usual_devices') }} AS usual USING (capture_id)
