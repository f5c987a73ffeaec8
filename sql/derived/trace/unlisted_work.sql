-- The captures that have only collectives. A picture or a table of their devices' work would show
-- the rest of the time as free.
-- Grain: one row per such capture.
-- Key: capture_id.
SELECT DISTINCT capture_id FROM {{ ref('core.capabilities') }} WHERE capability = 'lacks_kernels'
