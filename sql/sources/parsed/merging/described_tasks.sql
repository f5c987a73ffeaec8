-- What HCCL says of its tasks, from the file that the tasks are from.
-- Grain: one row per task that it describes.
-- Key: capture_id, row_index.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/sqlite.sql' as sqlite %}
{{ parsed.best_of(['sqlite.collective_tasks', 'trace.collective_tasks']) }}
