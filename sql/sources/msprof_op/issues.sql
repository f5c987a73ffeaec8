-- What is lost or doubtful in the chosen launches of an operator capture.
-- Into: core.issues.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  -- Launches tend to share their assumptions, and one line for all is enough.
  unsettled AS (
    SELECT
      capture_id, setting, value, reason, is_doubtful,
      CASE WHEN count(*) = 1 THEN nullif(min(launch.path), '.') END AS path,
      count(*) AS record_count
    FROM {{ ref('core.launch_assumptions') }} AS assumption
    JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
      USING ({{ blocks.LAUNCH }})
    WHERE is_doubtful OR (source = 'default' AND value IS NOT NULL)
    GROUP BY ALL
  )

SELECT decoded.* EXCLUDE (launch_number)
FROM {{ ref('raw.launch_issues') }} AS decoded
SEMI JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
  USING ({{ blocks.LAUNCH }})

UNION ALL BY NAME

SELECT
  capture_id, issue.severity, code, path, record_count::BIGINT AS record_count,
  record_count || ' ' || issue.message AS message
FROM {{ ref('sources.msprof_op.launches.launch_damage') }} AS damage
JOIN {{ ref('data.issue_codes') }} AS issue USING (code)
WHERE record_count > 0

UNION ALL BY NAME

SELECT
  capture_id,
  CASE WHEN is_doubtful THEN 'warning' ELSE 'info' END AS severity,
  CASE WHEN value IS NULL THEN 'setting_unknown' ELSE 'setting_assumed' END AS code,
  path,
  record_count,
  CASE
    WHEN value IS NULL
      THEN format('{} is unknown, so {} are unknown. Set it with {}.', setting, affects, option)
    ELSE format(
      '{} is assumed to be {}. {} This setting affects {}. Set it with {}.',
      setting, value, reason, affects, option
    )
  END AS message
FROM unsettled
JOIN {{ ref('data.settings') }} AS settings USING (setting)
