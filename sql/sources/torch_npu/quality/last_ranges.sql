-- How long the framework was recording, as far as its ranges show.
-- Grain: one row per capture that has ranges.
-- Key: capture_id.
SELECT
  capture_id,
  -- When the last range ended.
  max(end_ns) AS last_ns
FROM {{ ref('derived.framework.ranges') }}
GROUP BY ALL
