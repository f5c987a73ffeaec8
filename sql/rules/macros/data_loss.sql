-- What the load found missing.
WITH
  losses AS (
    SELECT
      capture_id,
      code,
      count(*) AS issue_count,
      CASE WHEN count(record_count) = count(*) THEN sum(record_count) END AS record_count,
      min(concat_ws('/', capture.name, issue.path) || ': ' || message) AS example
    FROM {{ ref('v1.capture.load_issues') }} AS issue
    JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
    WHERE severity = 'data_loss'
    GROUP BY ALL
  )

SELECT
  capture_id,
  NULL::INTEGER AS device_id,
  code AS subject,
  example || CASE
    WHEN issue_count > 1 THEN ' It is one of ' || issue_count || ' such issues.'
    ELSE ''
  END AS evidence,
  CASE
    WHEN record_count < task_count * {{ threshold('slight_ratio') }} THEN 'low'
    WHEN record_count < task_count * {{ threshold('heavy_ratio') }} THEN 'medium'
    ELSE 'high'
  END AS severity
FROM losses
LEFT JOIN (SELECT capture_id, sum(task_count) AS task_count FROM devices GROUP BY ALL) AS sizes
  USING (capture_id)
