-- The module in which each task was asked for.
-- Grain: one row per task that was asked for within a module.
-- Key: capture_id, task_index.
SELECT link.capture_id, link.task_index, range_module.module
FROM {{ ref('derived.framework.task_ranges') }} AS link
JOIN {{ ref('derived.framework.range_modules') }} AS range_module USING (capture_id, range_index)
