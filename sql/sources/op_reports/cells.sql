-- The numbers in the reports, as the vendor wrote them.
-- Grain: one row per row of a report, and column that has a number in it.
-- Key: capture_id, file_id, row_index, header.
-- Needs: raw.op_report_cells.
SELECT
  capture_id, file_id, row_index, launch_number, block_id, core, sub_block_id, is_chosen,
  name AS header, value
FROM {{ ref('raw.op_report_cells') }} AS cell
JOIN {{ ref('sources.op_reports.lines') }} AS line USING (capture_id, file_id, row_index)
WHERE is_known
