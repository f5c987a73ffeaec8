-- The reports of metrics that each launch has.
-- Grain: one row per launch and report.
-- Key: capture_id, file_id.
-- Needs: raw.op_report_files.
SELECT
  capture_id, file_id, launch_number, file.path, report, chosen_blocks,
  string_split(headers, ' ') AS headers
FROM {{ ref('raw.op_report_files') }} AS file
JOIN {{ ref('sources.op_reports.listed_launches') }} AS launch USING (capture_id, folder_number)
WHERE report NOT IN ('OpBasicInfo', 'charts') AND is_alone
