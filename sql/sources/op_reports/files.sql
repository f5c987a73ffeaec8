-- The report that each file holds.
-- Grain: one row per file.
-- Key: capture_id, file_id.
-- Storage: stored.
-- Needs: raw.op_report_files.
SELECT capture_id, file_id, report, file.path
FROM {{ ref('raw.op_report_files') }} AS listed
JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
