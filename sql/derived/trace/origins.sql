-- The instant that a trace's times count from: the start of the capture, or its first event if that
-- is earlier. Viewers drop events before it.
-- Grain: one row per capture that has a timeline.
-- Key: capture_id.
-- Storage: temporary.
WITH
  starts AS (
    SELECT capture_id, start_ns FROM {{ ref('core.processes') }}
    UNION ALL
    SELECT capture_id, first_ns FROM {{ ref('derived.trace.home_lanes') }}
    UNION ALL
    SELECT capture_id, first_reading_ns
    FROM {{ ref('core.devices') }}
    WHERE first_reading_ns IS NOT NULL
  )

SELECT capture_id, min(start_ns) AS origin_ns FROM starts GROUP BY ALL
