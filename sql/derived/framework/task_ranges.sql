-- The range that launched each task.
-- Grain: one row per task that was asked for within a range.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: core.ranges.
{% import 'macros/sweep.sql' as sweep %}
SELECT capture_id, id AS task_index, parent_index AS range_index, operator_id
FROM {{ ref('derived.framework.enclosing_ranges') }}
WHERE kind = {{ sweep.TASK }} AND parent_index IS NOT NULL
