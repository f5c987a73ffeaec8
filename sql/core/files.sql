-- The files that each capture was read from.
-- Grain: one row per file.
-- Key: none.
SELECT capture_id, path, size_bytes, split_part(form, '/', 1) AS input_format
FROM {{ ref('raw.files') }}
