-- What the run holds.
{% import 'analysis/run.sql' as this %}
SELECT
  string_agg(DISTINCT chip, ', ' ORDER BY chip) AS chip,
  min(captured_at) FILTER (device_count > 0) AS captured_at,
  count(*) AS capture_count,
  sum(device_count)::BIGINT AS device_count,
  sum(kernel_count)::BIGINT AS kernel_count,
  sum(launch_count)::BIGINT AS launch_count,
  (
    SELECT coalesce(list(DISTINCT key || '=' || value ORDER BY key || '=' || value), [])
    FROM {{ ref('v1.labels') }}
    WHERE {{ this.has(run) }}
  ) AS labels
FROM {{ ref('v1.captures') }}
WHERE run = {{ run | literal }}
