-- Sampled values of the host over time, such as CPU use, memory use and bandwidth. An amount of
-- memory is valid until the next sample of the same series. A bandwidth or a CPU use is the mean
-- from `start_ns` to `end_ns`.
-- Grain: one row per sample.
-- Key: capture_id, series, component, start_ns.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/series.sql' as series %}
WITH
  of_hosts AS NOT MATERIALIZED (
    SELECT sample.*, host.end_ns
    FROM {{ ref('core.samples') }} AS sample
    JOIN {{ ref('core.processes') }} AS host USING (capture_id)
    WHERE device_id IS NULL
  ),

  timed AS (
    {{ series.timed('of_hosts') }}
  )

SELECT
  {{ columns.capture_id('reading') }},
  -- What was measured, such as `program_cpus`, `cpu_busy`, `disk_read` or `network_traffic`.
  -- `SELECT DISTINCT series FROM host_samples` lists the series in a database.
  reading.series,
  -- The component that was measured, if the series has several: a thread, a CPU, a process or a
  -- network card.
  reading.component,
  -- The value of the sample.
  reading.value,
  -- The unit of `value`, such as `CPUs`, `bytes`, `GB/s` or `ratio`. A GB is 10^9 bytes.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }}
FROM timed AS reading
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
