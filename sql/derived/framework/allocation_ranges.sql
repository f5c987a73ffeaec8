-- The range that asked for each of the framework's allocations, and the operator that it is for.
-- Grain: one row per allocation that was asked for within a range.
-- Key: capture_id, allocation_index.
-- Storage: stored.
-- Needs: core.ranges, core.allocations.
{% import 'macros/sweep.sql' as sweep %}
SELECT
  capture_id, id AS allocation_index, parent_index AS range_index,
  coalesce(user_id, operator_id) AS operator_id
FROM {{ ref('derived.framework.enclosing_ranges') }}
WHERE kind = {{ sweep.ALLOCATION }} AND parent_index IS NOT NULL
