-- Sampled values of each device over time, such as frequency, memory use and bandwidth. A
-- frequency, a voltage, a level or an amount of memory is valid until the next sample of the same
-- series. A bandwidth or a share of time is the mean from `start_ns` to `end_ns`.
-- Grain: one row per sample.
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
  -- `SELECT DISTINCT series FROM samples` lists the series in a database.
  reading.series,
  -- The value of the sample. If a device does not log its frequency, the frequency series has one
  -- row, with the rated frequency.
  reading.value,
  -- The unit of `value`, such as `MHz`, `bytes`, `GB/s` or `ratio`. A GB is 10^9 bytes.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }},
  -- The component that was measured, if the series has several: an HBM stack, a port, a core, a
  -- channel, a queue, a software component or a PyTorch allocator.
  reading.component
FROM timed AS reading
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
