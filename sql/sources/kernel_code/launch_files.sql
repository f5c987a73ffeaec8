-- The files that describe each launch's code.
-- Grain: one row per launch and file.
-- Key: capture_id, launch_number, file_id.
-- Needs: raw.code_files.
SELECT DISTINCT capture_id, launch_number, file_id, code_address
FROM {{ ref('raw.code_files') }} AS file
JOIN (SELECT *, path AS launch_path FROM {{ ref('core.launches') }}) AS launch
  USING (capture_id, launch_path)
