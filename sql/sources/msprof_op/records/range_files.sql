-- The files that the launches of an unfinished range replay share.
-- Grain: one row per such file and launch.
-- Key: capture_id, launch_number, file_id.
-- Storage: temporary.
SELECT * FROM {{ ref('raw.launch_files') }} WHERE piece IS NOT NULL
