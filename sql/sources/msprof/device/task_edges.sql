-- The starts and ends of tasks whose times can be believed.
-- Grain: one row per log record.
-- Key: capture_id, log_index.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
SELECT
  edge.*,
  -- The size of its log's records.
  CASE device.scheduler WHEN 'wide_stars' THEN 32 ELSE 64 END AS record_bytes
FROM {{ ref('sources.msprof.device.logged_edges') }} AS edge
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE {{ ticks.is_plausible('edge.tick', 'device') }}
