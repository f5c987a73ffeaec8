-- What was decoded but could not be used, or only in part.
-- Grain: one row per kind of trouble in a capture's folder.
-- Key: capture_id, code, path.
-- Storage: stored.
WITH
  counts AS (
    FROM {{ ref('sources.msprof.completeness.missing_work') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.device_issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.host_issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.aicpu_issues') }}
  )

SELECT
  counts.capture_id,
  -- `info`, `warning` or `data_loss`.
  issue.severity,
  -- The kind of trouble.
  code,
  -- The folder that has it.
  coalesce('device_' || counts.device_id, 'host') AS path,
  -- How many records it touches.
  counts.record_count,
  -- What happened.
  counts.record_count || ' ' || issue.message AS message
FROM counts
JOIN {{ ref('data.issue_codes') }} AS issue USING (code)
WHERE counts.record_count > 0
