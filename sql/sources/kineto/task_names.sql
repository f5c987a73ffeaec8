-- What tasks have in common.
-- Grain: one row per kind of task.
-- Key: capture_id, task_kind_id.
-- Storage: temporary.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/kineto/macros/events.sql' as events %}
{% set tasks = ref('sources.kineto.task_events') %}
{{ rows.interned(tasks, events.TASK_FACTS, 'task_kind_id', 'row_index') }}
