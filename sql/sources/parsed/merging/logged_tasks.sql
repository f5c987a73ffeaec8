-- What the devices ran, from the best file that lists it all.
-- Grain: one row per task.
-- Key: capture_id, row_index.
-- Needs: raw.sqlite_task or raw.parsed_events or raw.parsed_task_times.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{{ parsed.best_of(['sqlite.tasks', 'trace.tasks', 'tables.tasks']) }}
