-- What `--step-marker` was given.
-- Grain: one row per capture that has such a pattern.
-- Key: capture_id.
-- Storage: temporary.
SELECT capture_id, step_marker AS pattern
FROM {{ ref('core.captures') }}
WHERE step_marker IS NOT NULL
