-- The chosen tasks.
{% import 'commands/macros/choice.sql' as chosen %}
{{ chosen.launched('core.tasks', 'task_index', choice) }}
