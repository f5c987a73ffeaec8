-- Kernels that began while the cores were slowed. A device that is slow only while idle is fine.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Applies: npu.
-- Requires: kernels, frequency.
{% import 'macros/devices.sql' as devices %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  frequencies AS (
    SELECT
      capture_id, device_id, reading.at_ns AS start_ns, reading.value AS mhz, rated_mhz,
      mhz <= rated_mhz * {{ threshold('throttling', 'slow_ratio') }} AS is_slow
    FROM {{ ref('core.samples') }} AS reading
    JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
    WHERE series = 'core_frequency'
  ),

  slow_spans AS (
    SELECT capture_id, device_id, min(start_ns) AS slow_from_ns
    FROM frequencies
    WHERE is_slow
    GROUP BY ALL
  ),

  on_cores AS (
    SELECT capture_id, device_id, start_ns, duration_ns
    FROM {{ ref('core.tasks') }} AS task
    JOIN slow_spans USING (capture_id, device_id)
    SEMI JOIN (FROM {{ ref('derived.totals.kernels') }} WHERE computes_on_cores) AS op
      USING (capture_id, task_kind_id)
    WHERE start_ns >= slow_from_ns
  ),

  slowed AS (
    SELECT capture_id, device_id, duration_ns, mhz, rated_mhz
    FROM on_cores
    ASOF JOIN frequencies USING (capture_id, device_id, start_ns)
    WHERE is_slow
    UNION ALL
    SELECT capture_id, coalesce(device_id, {{ devices.NONE }}), duration_ns, core_mhz, rated_mhz
    FROM {{ ref('core.launches') }}
    WHERE has_frequency AND core_mhz <= rated_mhz * {{ threshold('throttling', 'slow_ratio') }}
  ),

  totals AS (
    SELECT
      capture_id, device_id,
      count(*) AS slowed_count,
      min(mhz) AS lowest_mhz,
      max(rated_mhz) AS full_mhz,
      sum((duration_ns * (1 - mhz / nullif(rated_mhz, 0)))::BIGINT) AS lost_ns
    FROM slowed
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  lost_ns AS at_stake_ns,
  format(
    '{:,} of {} ran at a reduced AI Core frequency, as low as {:.0f} MHz. The rated frequency '
      || 'is {:.0f} MHz.',
    slowed_count, {{ wording.counted('kernel_count', 'kernel') }}, lowest_mhz, full_mhz::DOUBLE
  ) AS evidence
FROM totals
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE lost_ns >= kernel_ns * {{ threshold('throttling', 'kernel_ratio') }}
