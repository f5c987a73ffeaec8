-- The texts that the other tables refer to.
-- Grain: one row per text.
-- Key: capture_id, id.
-- Storage: temporary.
-- Needs: raw.sqlite_string_ids.
SELECT capture_id, id, min(value) AS text FROM {{ ref('raw.sqlite_string_ids') }} GROUP BY ALL
