-- The captures that show what their devices ran, and not only their collectives.
-- Grain: one row per such capture.
-- Key: capture_id.
SELECT DISTINCT capture_id FROM {{ ref('core.task_kinds') }} WHERE NOT has_subtasks
