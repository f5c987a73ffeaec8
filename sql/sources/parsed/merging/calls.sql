-- CANN's calls, from the best file that has them.
-- Grain: one row per call.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.sqlite_cann_api or raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{{ parsed.best_of(['sqlite.calls', 'trace.calls']) }}
