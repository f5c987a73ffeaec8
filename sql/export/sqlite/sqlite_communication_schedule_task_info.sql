-- The AI CPU's kernels that communicate.
-- Grain: one row per execution of such a kernel.
-- Key: none.
-- Storage: temporary.
{% import 'macros/sqlite.sql' as sqlite %}
SELECT
  op_name AS name,
  task_index AS globalTaskId,
  {{ sqlite.text('op_task_type') }} AS taskType,
  {{ sqlite.text('op_type') }} AS opType
FROM {{ ref('export.sqlite_ops') }} AS op
JOIN {{ ref('model.descriptions') }} AS description USING (capture_id, description_id)
WHERE is_scheduling
ORDER BY task_index
