-- The lanes that have spans.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: stored.
SELECT
  capture_id,
  pid,
  tid,
  any_value(process_name) AS process_name,
  any_value(thread_name) AS thread_name,
  any_value(home_tid) AS home_tid,
  -- When its first span begins.
  min(start_ns) AS first_ns
FROM {{ ref('model.placed_spans') }}
GROUP BY ALL
