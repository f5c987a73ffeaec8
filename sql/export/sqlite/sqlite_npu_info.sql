-- The chip of each device.
-- Grain: one row per device.
-- Key: none.
-- Storage: temporary.
SELECT device_id AS id, 'Ascend' || family AS name
FROM {{ ref('model.devices') }}
ORDER BY device_id
