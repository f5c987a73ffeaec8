-- CANN's calls, whose spans are named `Layer@call`.
-- Grain: one row per call.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id,
  row_index,
  {{ parsed.id('coalesce(thread_id, tid)') }} AS thread_id,
  start_ns,
  duration_ns,
  {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id,
  name AS trace_name,
  level,
  mode,
  nullif(item, '0') AS item
FROM {{ trace.events("phase = 'X' AND (level IS NOT NULL OR mode IS NOT NULL)") }} AS event
