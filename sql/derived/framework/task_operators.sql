-- The range that launched each task, with its operator's name.
-- Grain: one row per task that was asked for within a range.
-- Key: capture_id, task_index.
SELECT link.capture_id, task_index, range_index, names.text AS operator
FROM {{ ref('derived.framework.task_ranges') }} AS link
LEFT JOIN {{ ref('core.texts') }} AS names
  ON link.capture_id = names.capture_id AND link.operator_id = names.text_id
