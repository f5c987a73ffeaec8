-- What is kept of the info.json of host/ and of each device folder.
-- Grain: one row per folder.
-- Key: capture_id, device_id.
SELECT capture_id, device_id, info FROM {{ ref('raw.folder_metadata') }}
