-- The labels of `load --label`. A merge can change them, so nothing that is stored may read them.
-- Grain: one row per capture and key.
-- Key: capture_id, key.
SELECT capture_id, key, value FROM {{ ref('raw.labels') }}
