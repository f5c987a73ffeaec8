-- Core frequency and voltages. Each series starts with the value in force at the device's anchor.
-- Grain: one row per reading.
-- Key: capture_id, device_id, series, tick.
-- Storage: stored.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  -- A series that says 0 MHz is broken, and the rated frequency stands in for it.
  sound AS (
    FROM {{ ref('sources.msprof.samples.logged_readings') }}
    QUALIFY series <> 'core_frequency'
      OR min(value) OVER (PARTITION BY capture_id, device_id, series) > 0
  ),

  with_rated AS (
    FROM sound
    UNION ALL BY NAME
    SELECT capture_id, device_id, -1 AS tick, rated_mhz AS value, 'core_frequency' AS series
    FROM {{ ref('sources.msprof.metadata.devices') }}
    WHERE rated_mhz IS NOT NULL
  ),

  from_anchor AS (
    SELECT
      capture_id,
      device_id,
      reading.series,
      greatest(reading.tick, device.anchor_tick) AS tick,
      last(reading.value ORDER BY reading.tick, reading.stream_offset, reading.slot) AS value
    FROM with_rated AS reading
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE reading.tick <= device.last_tick
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- What was measured.
  reading.series,
  reading.tick,
  -- When the value took effect.
  {{ ticks.to_ns('reading.tick', 'device') }} AS start_ns,
  -- MHz or mV.
  reading.value::DOUBLE AS value
FROM from_anchor AS reading
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
