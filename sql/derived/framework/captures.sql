-- The captures that a framework's profiler made.
-- Grain: one row per such capture.
-- Key: capture_id.
-- Storage: temporary.
SELECT DISTINCT capture_id FROM {{ ref('core.capabilities') }} WHERE capability = 'framework'
