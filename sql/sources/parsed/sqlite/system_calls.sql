-- The calls into the operating system.
-- Grain: one row per call.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_osrt_api.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
SELECT
  capture_id, row_index, name, {{ sqlite.THREAD_ID }} AS thread_id, start_ns,
  end_ns - start_ns AS duration_ns
FROM {{ sqlite.rows('osrt_api', ['name']) }} AS system_call
WHERE {{ parsed.is_span('start_ns', 'end_ns::HUGEINT - start_ns') }}
