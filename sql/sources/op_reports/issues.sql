-- What the reports lack, or have in a form that cannot be used.
-- Into: core.issues.
-- Needs: raw.op_report_files.
WITH
  row_counts AS (
    SELECT capture_id, file_id, count(*) AS row_count
    FROM {{ ref('raw.op_report_launches') }}
    GROUP BY ALL
  ),

  unplaced AS (
    SELECT capture_id, file_id, count(*) AS row_count
    FROM {{ ref('raw.op_report_blocks') }} AS block
    JOIN {{ ref('raw.op_report_files') }} AS file USING (capture_id, file_id)
    SEMI JOIN {{ ref('sources.op_reports.listed_launches') }} AS launch
      USING (capture_id, folder_number)
    ANTI JOIN (FROM {{ ref('sources.op_reports.lines') }} WHERE is_known) AS line
      USING (capture_id, file_id, row_index)
    GROUP BY ALL
  ),

  counted AS (
    SELECT capture_id, 'rows_unplaced' AS code, path, row_count AS record_count
    FROM unplaced
    JOIN {{ ref('sources.op_reports.files') }} AS file USING (capture_id, file_id)
    UNION ALL
    SELECT capture_id, 'launch_unlisted', path, 1
    FROM {{ ref('sources.op_reports.files') }} AS file
    ANTI JOIN row_counts USING (capture_id, file_id)
    WHERE report = 'OpBasicInfo'
    UNION ALL
    SELECT capture_id, 'old_reports', NULL, count(*)
    FROM {{ ref('sources.op_reports.releases') }}
    WHERE is_old
    GROUP BY capture_id
    UNION ALL
    SELECT capture_id, 'no_launch_chosen', NULL, sum(row_count)::BIGINT
    FROM row_counts
    ANTI JOIN {{ ref('sources.op_reports.listed_launches') }} AS launch USING (capture_id)
    GROUP BY capture_id
  )

SELECT
  capture_id, severity, code, path, record_count,
  format('{:,} {}', record_count, message) AS message
FROM counted
JOIN {{ ref('data.issue_codes') }} AS known USING (code)
