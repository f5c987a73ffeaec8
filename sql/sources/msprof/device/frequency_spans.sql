-- The stretches of time in which the cores kept one frequency.
-- Grain: one row per stretch.
-- Key: capture_id, device_id, tick.
WITH
  changes AS (
    SELECT capture_id, device_id, tick, start_ns, value AS mhz
    FROM {{ ref('sources.msprof.samples.power_readings') }}
    WHERE series = 'core_frequency'
    QUALIFY value
      IS DISTINCT FROM lag(value) OVER (PARTITION BY capture_id, device_id ORDER BY tick)
  ),

  spans AS (
    SELECT
      *,
      lead(tick) OVER in_order AS next_tick,
      lead(start_ns) OVER in_order AS end_ns,
      lag(mhz) OVER in_order AS previous_mhz,
      lead(mhz) OVER in_order AS next_mhz
    FROM changes
    WINDOW in_order AS (PARTITION BY capture_id, device_id ORDER BY tick)
  )

SELECT
  *,
  -- The frequency, summed over the ticks before the stretch.
  coalesce(sum(mhz * (next_tick - tick)) OVER (
    PARTITION BY capture_id, device_id
    ORDER BY tick
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
  ), 0) AS mhz_ticks
FROM spans
