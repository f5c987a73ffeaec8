-- The records in each device's task log.
-- Grain: one row per device that has any.
-- Key: capture_id, device_id.
-- Storage: temporary.
{% import 'sources/msprof/macros/codes.sql' as codes %}
WITH
  records AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS record_count,
      count(*) FILTER (is_edge) AS edge_count
    FROM (
      SELECT capture_id, device_id, head & 63 IN {{ codes.EDGES }} AS is_edge
      FROM {{ ref('raw.stars_soc') }}
      UNION ALL
      SELECT capture_id, device_id, head & 63 <= 1 FROM {{ ref('raw.wide_stars_soc') }}
      UNION ALL
      SELECT capture_id, device_id, head & 7 <= 1 FROM {{ ref('raw.hwts') }}
    )
    GROUP BY ALL
  ),

  paired AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS execution_count,
      count(*) FILTER (NOT is_stand_in) AS logged_count
    FROM {{ ref('sources.msprof.matching.placed_executions') }}
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id,
  -- Records that are neither a start nor an end.
  record_count - edge_count AS other_count,
  -- Starts and ends that have no partner.
  edge_count - 2 * coalesce(logged_count, 0) AS loose_count,
  -- Executions, with those that ended before collection began.
  execution_count
FROM records
FULL JOIN paired USING (capture_id, device_id)
