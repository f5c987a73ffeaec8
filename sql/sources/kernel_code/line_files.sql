-- The file that gives each launch its lines. A binary's addresses count from its own start.
-- Grain: one row per launch that has such a file.
-- Key: capture_id, launch_number.
-- Storage: stored.
-- Needs: sources.kernel_code.file_lines.
SELECT
  capture_id, launch_number, file_id,
  CASE WHEN is_of_binary THEN code_address ELSE 0 END AS base_address
FROM {{ ref('sources.kernel_code.launch_files') }} AS file
JOIN (
  SELECT DISTINCT capture_id, file_id, is_of_binary FROM {{ ref('sources.kernel_code.file_lines') }}
) AS lined USING (capture_id, file_id)
WHERE base_address IS NOT NULL
QUALIFY row_number() OVER (
  PARTITION BY capture_id, launch_number ORDER BY is_of_binary, file_id
) = 1
