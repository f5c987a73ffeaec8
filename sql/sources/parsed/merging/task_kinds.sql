-- The distinct things that tasks do.
-- Grain: one row per kind of task.
-- Key: capture_id, task_kind_id.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/parsed/macros/facts.sql' as facts %}
{{ rows.interned(
  ref('sources.parsed.merging.launched_tasks'), facts.TASK, 'task_kind_id', 'task_index'
) }}
