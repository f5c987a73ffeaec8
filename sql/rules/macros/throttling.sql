-- Kernels that began while the cores were slowed. A device that is slow only while idle is fine.
WITH
  frequencies AS (
    SELECT
      {{ DEVICE }}, reading.start_ns, reading.value AS mhz, rated_mhz,
      mhz <= rated_mhz * {{ threshold('slow_ratio') }} AS is_slow
    FROM {{ ref('sources.msprof.samples.power_readings') }} AS reading
    JOIN devices USING ({{ DEVICE }})
    WHERE series = 'core_frequency'
  ),

  slow_spans AS (
    SELECT {{ DEVICE }}, min(start_ns) AS slow_from_ns FROM frequencies WHERE is_slow GROUP BY ALL
  ),

  on_cores AS (
    SELECT {{ DEVICE }}, start_ns, duration_ns
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN slow_spans USING ({{ DEVICE }})
    SEMI JOIN (FROM kernel_totals WHERE is_on_cores) AS op
      USING (capture_id, task_kind_id)
    WHERE start_ns >= slow_from_ns
  ),

  slowed AS (
    SELECT {{ DEVICE }}, duration_ns, mhz, rated_mhz
    FROM on_cores
    ASOF JOIN frequencies USING ({{ DEVICE }}, start_ns)
    WHERE is_slow
    UNION ALL
    SELECT {{ DEVICE }}, duration_ns, core_mhz, rated_mhz
    FROM launches
    WHERE has_frequency AND core_mhz <= rated_mhz * {{ threshold('slow_ratio') }}
  ),

  totals AS (
    SELECT
      {{ DEVICE }},
      count(*) AS slowed_count,
      min(mhz) AS lowest_mhz,
      max(rated_mhz) AS full_mhz,
      sum((duration_ns * (1 - mhz / nullif(rated_mhz, 0)))::BIGINT) AS lost_ns
    FROM slowed
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  lost_ns AS at_stake_ns,
  format(
    '{:,} of {} ran at as little as {:.0f} MHz, against a rated {:.0f} MHz.',
    slowed_count, {{ counted('kernel_count', 'kernel') }}, lowest_mhz, full_mhz::DOUBLE
  ) AS evidence
FROM totals
JOIN devices USING ({{ DEVICE }})
WHERE lost_ns >= kernel_ns * {{ threshold('kernel_ratio') }}
UNION ALL BY NAME
{{ lacking(['kernels', 'frequency']) }}
