-- The captures whose files leave out the kernels or the collectives. The time between what they do
-- have is not idle, so they have no timeline.
-- Grain: one row per such capture.
-- Key: capture_id.
SELECT DISTINCT capture_id
FROM {{ ref('core.capabilities') }}
WHERE capability IN ('lacks_kernels', 'lacks_collectives')
