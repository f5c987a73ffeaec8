-- The lanes that spans belong to, before any is moved to an extra lane.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: stored.
{% import 'macros/intervals.sql' as intervals %}
SELECT
  capture_id,
  pid,
  tid,
  -- When its first span begins.
  min(start_ns) AS first_ns,
  -- When its last span ends.
  max(start_ns + duration_ns) AS last_ns,
  -- A stretch of time in which few of its spans begin.
  {{ intervals.slot_ns() }} AS slot_ns
FROM {{ ref('model.nestable_spans') }}
GROUP BY ALL
