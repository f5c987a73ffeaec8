-- The devices that ran an op. The others have no Overlap Analysis.
-- Grain: one row per device.
-- Key: capture_id, device_id.
SELECT DISTINCT capture_id, device_id
FROM {{ ref('model.activity') }}
WHERE is_computing OR is_communicating
