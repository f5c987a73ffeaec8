-- Users' markers. One that was put on a stream has a second span there, under the same name.
-- Grain: one row per marker.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
WITH
  on_hosts AS MATERIALIZED (
    SELECT
      capture_id, row_index, name, domain, event_type AS kind, start_ns, duration_ns,
      coalesce(lane.thread_id, tid) AS thread_id,
      row_number() OVER (PARTITION BY capture_id, name ORDER BY start_ns, row_index) AS turn,
      count(*) OVER (PARTITION BY capture_id, name) AS turn_count
    FROM {{ trace.events("event_type IS NOT NULL AND task_id IS NULL") }} AS event
    LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
  ),

  on_devices AS (
    SELECT
      capture_id, name, device_id, task_id, true AS is_on_device,
      {{ parsed.small_id('stream_id') }} AS stream_id,
      start_ns AS device_start_ns,
      duration_ns AS device_duration_ns,
      row_number() OVER (PARTITION BY capture_id, name ORDER BY start_ns, row_index) AS turn,
      count(*) OVER (PARTITION BY capture_id, name) AS turn_count
    FROM {{ trace.events("task_id IS NOT NULL AND coalesce(task_type, transport) IS NULL") }}
      AS event
  )

SELECT * EXCLUDE (turn, turn_count)
FROM on_hosts
LEFT JOIN on_devices USING (capture_id, name, turn, turn_count)
