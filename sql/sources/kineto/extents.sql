-- The times and the processes of each category of event.
-- Grain: one row per capture and category.
-- Key: capture_id, category.
-- Storage: temporary.
SELECT
  capture_id,
  category,
  count(*) AS event_count,
  min(start_ns) AS start_ns,
  max(end_ns) AS end_ns,
  min(pid) AS first_pid,
  max(pid) AS last_pid
FROM {{ ref('sources.kineto.events') }}
GROUP BY ALL
