-- The events whose times can be believed, on the wall clock.
-- Grain: one row per event.
-- Key: capture_id, row_index.
{% import 'sources/kineto/macros/events.sql' as events %}
SELECT
  event.*,
  -- Some releases write a part of a pthread's address. Higher ids are the trace's extra lanes.
  coalesce(tid, 0) & {{ 2 ** 30 - 1 }} AS thread_id,
  base_ns + at_ns AS start_ns,
  base_ns + at_ns + duration_ns AS end_ns,
  -- An outer range is written before an inner one, and the core wants it to have the higher index.
  last_index - row_index AS range_index
FROM {{ ref('raw.kineto_events') }} AS event
JOIN {{ ref('sources.kineto.recordings') }} AS recording USING (capture_id)
WHERE {{ events.is_sound('event', 'recording') }}
