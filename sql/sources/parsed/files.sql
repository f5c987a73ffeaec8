-- The parsed files of each capture.
-- Grain: one row per file.
-- Key: capture_id, file_id.
-- Storage: stored.
SELECT
  capture_id,
  file_id,
  form,
  stream_offset AS first_index,
  -- Whether the capture has no raw data, and so takes everything from such files.
  len(capture.sources) = 1 AS is_alone,
  -- Older releases name the device only in the path.
  TRY_CAST(regexp_extract(file.path, '(^|/)device_(\d{1,4})/', 2) AS INTEGER) AS folder_device_id
FROM {{ ref('raw.files') }} AS file
JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
WHERE form IS DISTINCT FROM 'raw' AND list_contains(capture.sources, 'parsed')
