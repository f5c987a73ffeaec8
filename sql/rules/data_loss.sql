-- What the load found missing.
-- Grain: one row per capture and kind of loss.
-- Key: capture_id, device_id, subject.
-- Requires: losses.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  losses AS (
    SELECT
      capture_id,
      code,
      count(*) AS issue_count,
      CASE WHEN count(record_count) = count(*) THEN sum(record_count) END AS record_count,
      min(concat_ws('/', capture.name, issue.path) || ': ' || message) AS example
    FROM {{ ref('core.issues') }} AS issue
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
    WHERE severity = 'data_loss'
    GROUP BY ALL
  ),

  sizes AS (
    SELECT capture_id, sum(task_count) AS task_count FROM {{ ref('derived.devices') }} GROUP BY ALL
  )

SELECT
  capture_id,
  NULL::INTEGER AS device_id,
  code AS subject,
  example || CASE
    WHEN issue_count > 1 THEN ' This is one of ' || issue_count || ' issues of this kind.'
    ELSE ''
  END AS evidence,
  CASE
    WHEN record_count < task_count * {{ threshold('data_loss', 'slight_ratio') }} THEN 'low'
    WHEN record_count < task_count * {{ threshold('data_loss', 'heavy_ratio') }} THEN 'medium'
    ELSE 'high'
  END AS severity
FROM losses
LEFT JOIN sizes USING (capture_id)
