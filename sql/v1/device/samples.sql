-- Values that change over time on a device. Each holds until the next of its series.
-- Grain: one row per reading.
-- Key: device_key, series, start_ns.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  held AS (
    SELECT
      reading.*,
      coalesce(
        lead(reading.start_ns) OVER (PARTITION BY capture_id, device_id, series ORDER BY tick),
        CASE WHEN device.end_ns >= reading.start_ns THEN device.end_ns END
      ) - reading.start_ns AS duration_ns
    FROM {{ ref('model.readings') }} AS reading
    JOIN {{ ref('model.devices') }} AS device USING (capture_id, device_id)
  )

SELECT
  {{ columns.capture_id('held') }},
  {{ columns.device('held') }},
  -- What was measured: `core_frequency`, `core_voltage` or `bus_voltage`.
  held.series,
  -- The reading. A device that logs no frequency has one row, with its rated frequency.
  held.value,
  -- `MHz` or `mV`.
  CASE held.series WHEN 'core_frequency' THEN 'MHz' ELSE 'mV' END AS unit,
  {{ columns.times('held.start_ns', 'held.duration_ns', 'host.start_ns') }}
FROM held
JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
