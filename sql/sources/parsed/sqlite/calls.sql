-- CANN's calls.
-- Grain: one row per call.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_cann_api.
{% import 'macros/lookup.sql' as lookup %}
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
SELECT
  capture_id,
  row_index,
  {{ sqlite.THREAD_ID }} AS thread_id,
  start_ns,
  end_ns - start_ns AS duration_ns,
  {{ parsed.id('connection_id', 2 ** 62) }} AS connection_id,
  concat({{ lookup.enum_name('api_prefix', 'api_call.type', "'Api'") }}, '@', name) AS trace_name,
  {{ lookup.enum_name('api_level', 'api_call.type') }} AS level
FROM {{ sqlite.rows('cann_api', ['name']) }} AS api_call
WHERE start_ns >= 0 AND end_ns >= start_ns
