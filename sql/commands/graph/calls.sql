-- The calls in which the host waits for a device, and those that make a stream wait, from a
-- stretch's first launch to its last. A copy to the host that was done when its call returned has
-- held that call up too.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
{% set SHORT_NS = threshold('idle_gaps', 'short_ns') %}
WITH
  reaches AS (
    SELECT
      capture_id, stretch_number, min(coalesce(requested_ns, submitted_ns)) AS from_ns,
      max(submitted_ns) AS until_ns
    FROM {{ ref('commands.graph.tasks') }}
    WHERE is_launched
    GROUP BY ALL
  ),

  kinds AS (
    FROM {{ ref('core.call_kinds') }}
    WHERE role IN ('synchronize', 'stream_wait') OR name ILIKE '%memcpy%async%'
  ),

  copies AS (
    SELECT capture_id, call_index, max(end_ns - skew_ns) AS copied_ns
    FROM {{ ref('commands.graph.tasks') }}
    WHERE kind = 'copy'
    GROUP BY ALL
  )

SELECT
  row_number() OVER (ORDER BY capture_id, stretch_number, call_index) AS call_number,
  capture_id, stretch_number, call_index, thread_id::BIGINT AS thread_id, name, start_ns,
  start_ns + duration_ns AS end_ns,
  (role IS DISTINCT FROM 'stream_wait') AS is_sync,
  name ILIKE '%memcpy%' AS is_copy,
  name ILIKE '%device%' AS is_device_wide
FROM {{ ref('core.calls') }} AS api_call
JOIN kinds USING (capture_id, call_kind_id)
JOIN reaches USING (capture_id)
LEFT JOIN copies USING (capture_id, call_index)
WHERE start_ns BETWEEN from_ns AND until_ns AND duration_ns >= 0
  AND (role IS NOT NULL OR copied_ns <= end_ns AND duration_ns > {{ SHORT_NS }})
