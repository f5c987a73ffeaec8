-- Values that change over time on a device. A frequency, a voltage, a level or an amount of memory
-- holds until the next of its series. A bandwidth or a share of time is the mean from `start_ns` to
-- `end_ns`.
-- Grain: one row per reading.
-- Key: device_key, series, component, start_ns.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/series.sql' as series %}
WITH
  of_devices AS NOT MATERIALIZED (
    SELECT sample.*, device.end_ns
    FROM {{ ref('core.samples') }} AS sample
    LEFT JOIN {{ ref('core.devices') }} AS device USING (capture_id, device_id)
    WHERE device_id IS NOT NULL
  ),

  timed AS (
    {{ series.timed('of_devices') }}
  )

SELECT
  {{ columns.capture_id('reading') }},
  {{ columns.device('reading') }},
  -- What was measured, such as `core_frequency`, `device_hbm_memory`, `hbm_read` or `roce_send`.
  -- The manual's page on sampled series lists them all.
  reading.series,
  -- The reading. A device that logs no frequency has one row, with its rated frequency.
  reading.value,
  -- Such as `MHz`, `bytes`, `GB/s` or `ratio`. A GB is 10^9 bytes.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }},
  -- The part that it is of, if the series has several: an HBM stack, a port, a core, a channel,
  -- a queue, a software component or PyTorch's allocator.
  reading.component
FROM timed AS reading
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
