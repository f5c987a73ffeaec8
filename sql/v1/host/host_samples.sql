-- Values that change over time on the host. An amount of memory holds until the next of its series.
-- A bandwidth or a use of CPUs is the mean from `start_ns` to `end_ns`.
-- Grain: one row per reading.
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
  -- The manual's page on sampled series lists them all.
  reading.series,
  -- The part that it is of, if the series has several: a thread, a CPU, a process or a card.
  reading.component,
  -- The reading.
  reading.value,
  -- Such as `CPUs`, `bytes`, `GB/s` or `ratio`. A GB is 10^9 bytes.
  reading.unit,
  {{ columns.times('reading.start_ns', 'reading.duration_ns', 'host.start_ns') }}
FROM timed AS reading
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
