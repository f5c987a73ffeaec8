-- The devices that have an Overlap Analysis.
-- Grain: one row per device.
-- Key: capture_id, device_id.
SELECT DISTINCT capture_id, device_id
FROM {{ ref('derived.timeline.activity') }} AS activity
JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
ANTI JOIN {{ ref('derived.trace.unlisted_work') }} AS capture USING (capture_id)
WHERE is_computing OR is_communicating OR has_overlap_without_ops
