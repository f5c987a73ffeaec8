-- Users' markers. One that was put on a stream is a task there too.
-- Grain: one row per marker.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_mstx_events.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
WITH
  on_devices AS (
    SELECT DISTINCT ON (capture_id, connection_id)
      capture_id, connection_id, task_id, true AS is_on_device,
      {{ parsed.small_id('device_id') }} AS device_id,
      {{ parsed.small_id('stream_id') }} AS stream_id,
      start_ns AS device_start_ns,
      end_ns - start_ns AS device_duration_ns
    FROM {{ sqlite.rows('task', ['type']) }} AS task
    WHERE type = 'MsTx' AND start_ns >= 0 AND end_ns >= start_ns
    ORDER BY capture_id, connection_id, start_ns
  )

SELECT
  capture_id,
  row_index,
  message AS name,
  domain,
  {{ lookup.enum_name('marker_kind', 'marker.type') }} AS kind,
  {{ sqlite.THREAD_ID }} AS thread_id,
  start_ns,
  greatest(end_ns, start_ns) - start_ns AS duration_ns,
  on_devices.* EXCLUDE (capture_id, connection_id)
FROM {{ sqlite.rows('mstx_events', ['message', 'domain']) }} AS marker
LEFT JOIN on_devices USING (capture_id, connection_id)
WHERE start_ns >= 0
