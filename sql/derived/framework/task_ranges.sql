-- The range that launched each task.
-- Grain: one row per execution that has a launch of its own.
-- Key: capture_id, task_index.
-- Storage: stored.
{% import 'macros/torch.sql' as torch %}
SELECT capture_id, task_index, around.range_index, around.operator_id, device_ns
FROM {{ ref('derived.framework.task_times') }} AS work
JOIN (
  SELECT capture_id, id AS task_index, parent_index AS range_index, operator_id
  FROM {{ ref('derived.framework.enclosing_ranges') }}
  WHERE kind = {{ torch.SWEPT.task }}
) AS around USING (capture_id, task_index)
