-- The instant that a trace's times count from. Viewers drop events before it.
-- Grain: one row per capture.
-- Key: capture_id.
SELECT
  capture_id,
  -- The start of the capture, or its first event if that is earlier.
  min(start_ns) AS origin_ns
FROM (
  SELECT capture_id, start_ns FROM {{ ref('sources.msprof.metadata.hosts') }}
  UNION ALL
  SELECT capture_id, first_ns FROM {{ ref('derived.trace.home_lanes') }}
  UNION ALL
  SELECT capture_id, first_ns FROM {{ ref('derived.trace.torch_home_lanes') }}
  UNION ALL
  SELECT capture_id, start_ns FROM {{ ref('sources.msprof.samples.power_readings') }}
)
GROUP BY ALL
