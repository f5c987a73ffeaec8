-- HBM traffic. A sample counts since the one before it, so the first of a series gives no rate.
-- Grain: one row per interval between two samples of a stack and a direction.
-- Key: capture_id, device_id, stack_id, is_read, at_ns.
-- Needs: raw.hbm or raw.hbm_v2.
{% set ACCESS_BYTES = 32 %}
{% set columns = 'capture_id, device_id, stream_offset, stack_id, direction, access_count' %}
WITH
  clocks AS (
    FROM {{ ref('sources.msprof.samples.sample_clocks') }}
  ),

  records AS (
    SELECT {{ columns }}, TRY_CAST(anchor_ns + elapsed_us::HUGEINT * 1000 AS BIGINT) AS at_ns
    FROM {{ ref('raw.hbm') }} AS record
    JOIN clocks USING (capture_id, device_id)
    UNION ALL
    SELECT {{ columns }}, epoch_ns
    FROM {{ ref('raw.hbm_v2') }}
  ),

  samples AS (
    SELECT
      capture_id, device_id, stack_id, direction = 0 AS is_read, at_ns, first_ns,
      arg_min(access_count, stream_offset) AS access_count
    FROM records
    JOIN clocks USING (capture_id, device_id)
    WHERE at_ns BETWEEN 1 AND last_ns
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  stack_id,
  is_read,
  -- When the interval ended.
  at_ns,
  -- How long it lasted.
  at_ns - lag(at_ns) OVER in_order AS interval_ns,
  -- The mean over the interval.
  access_count::DOUBLE * {{ ACCESS_BYTES }} / interval_ns AS gb_per_s
FROM samples
WINDOW in_order AS (PARTITION BY capture_id, device_id, stack_id, is_read ORDER BY at_ns)
QUALIFY interval_ns > 0 AND at_ns >= first_ns
