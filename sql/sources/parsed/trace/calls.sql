-- CANN's calls, whose spans are named `Layer@call`. Before CANN 7.0 only that gives the level.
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
  coalesce(level, CASE
    WHEN starts_with(name, 'AscendCL@') THEN 'acl'
    WHEN starts_with(name, 'GE@') THEN 'model'
    WHEN contains(name, '@') THEN lower(split_part(name, '@', 1))
  END) AS level,
  mode,
  nullif(item, '0') AS item
FROM {{ trace.events("phase = 'X' AND " ~ trace.IS_CALL) }} AS event
