-- What was decoded but could not be used, or only in part.
-- Into: core.issues.
{% import 'macros/issues.sql' as issues %}
WITH
  counts AS (
    FROM {{ ref('sources.msprof.completeness.missing_work') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.device_issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.host_issues') }}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.aicpu_issues') }}
    {% for records in ('marks', 'turns', 'ccu_records') %}
    UNION ALL BY NAME
    FROM {{ ref('sources.msprof.quality.garbled_' ~ records) }}
    {% endfor %}
  ),

  placed AS (
    SELECT *, coalesce('device_' || device_id, 'host') AS path FROM counts
  )

{{ issues.worded('placed') }}
