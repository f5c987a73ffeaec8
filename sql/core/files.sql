-- The files that each capture was read from.
-- Grain: one row per file.
-- Key: none.
SELECT capture_id, path, size_bytes FROM {{ ref('raw.files') }}
