-- The calls into the operating system.
-- Into: core.system_calls.
-- Needs: sources.parsed.sqlite.system_calls or sources.parsed.trace.system_calls.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
SELECT * EXCLUDE (row_index), row_index AS call_index
FROM ({{ parsed.best_of(['sqlite.system_calls', 'trace.system_calls']) }})
WHERE name IS NOT NULL
