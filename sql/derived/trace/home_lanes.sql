-- The lanes that spans belong to, before any is moved to an extra lane.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: temporary.
-- Needs: core.processes.
{% import 'macros/intervals.sql' as intervals %}
SELECT
  capture_id,
  pid,
  tid,
  bool_or(is_framework) AS is_framework,
  min(start_ns) AS first_ns,
  max(start_ns + duration_ns) AS last_ns,
  -- A stretch of time in which few of its spans begin.
  {{ intervals.slot_ns('start_ns', 'duration_ns') }} AS slot_ns
FROM {{ ref('derived.trace.span_places') }}
GROUP BY ALL
