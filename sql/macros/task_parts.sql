{# What happens inside a task, and knows that task only by its ids. #}
{% import 'macros/rows.sql' as rows %}

{# Each of `parts` with the `task_index` of the execution in which it began. #}
{% macro with_task(parts) -%}
SELECT
      part.*,
      CASE WHEN part.start_ns <= task.end_ns THEN task.task_index END AS task_index
    FROM {{ parts }} AS part
    ASOF LEFT JOIN (
      SELECT
        capture_id, device_id, stream_id, task_id, start_ns,
        min(task_index) AS task_index, max(start_ns + duration_ns) AS end_ns
      FROM {{ ref('core.tasks') }} AS candidate
      SEMI JOIN {{ parts }} AS own USING (capture_id, device_id, stream_id, task_id)
      GROUP BY ALL
    ) AS task
      ON {{ rows.same('part', 'task', ['capture_id', 'device_id', 'stream_id', 'task_id']) }}
      AND part.start_ns >= task.start_ns
{%- endmacro %}
