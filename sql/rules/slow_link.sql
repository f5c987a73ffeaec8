-- Links whose large transfers are much slower than like ones on the run's other links, or than any
-- link should be. The way between a device and its host is a link too.
-- Grain: one row per device and link.
-- Key: capture_id, device_id, subject, lack.
-- Scope: run.
-- Applies: timeline.
-- Requires: work, copies.
{% import 'macros/statistics.sql' as statistics %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  kind_totals AS MATERIALIZED (
    SELECT
      capture_id, device_id, collective_task_kind_id,
      count(*) AS transfer_count,
      sum(duration_ns) AS duration_ns
    FROM {{ ref('derived.communication.remote_tasks') }}
    WHERE size_bytes >= {{ threshold('slow_link', 'large_bytes') }} AND duration_ns IS NOT NULL
    GROUP BY ALL
  ),

  -- A total does not show the sizes of its transfers, so it is like only those of the same ops.
  between_devices AS (
    SELECT
      capture_id, device_id, link, remote_rank, concat_ws(' ', link, transport, name) AS way,
      size_bytes::DOUBLE AS each_bytes, transfer_count, duration_ns
    FROM kind_totals
    JOIN {{ ref('core.collective_task_kinds') }} AS kind USING (capture_id, collective_task_kind_id)
    UNION ALL
    SELECT
      capture_id, device_id, link, remote_rank, concat_ws(' ', link, 'total', op_type),
      size_bytes / op_count, op_count, duration_ns
    FROM {{ ref('core.link_totals') }} AS totals
    ANTI JOIN kind_totals USING (capture_id, device_id)
    WHERE size_bytes / op_count >= {{ threshold('slow_link', 'large_bytes') }}
  ),

  transfers AS (
    SELECT
      capture_id, device_id,
      format('{} with rank {} of its group', coalesce(link, 'a link'), remote_rank) AS subject,
      link, way, each_bytes, transfer_count, duration_ns,
      true AS is_between_devices
    FROM between_devices
    UNION ALL
    SELECT
      capture_id, device_id, copy_direction, copy_direction, copy_direction, copy_bytes,
      transfer_count, duration_ns, false
    FROM {{ ref('derived.totals.copies') }}
    WHERE copy_bytes >= {{ threshold('slow_link', 'large_bytes') }}
      AND copy_direction IN ('host to device', 'device to host')
  ),

  -- Bandwidth grows with size, so only sizes within a factor of two are alike.
  classes AS (
    SELECT
      capture_id, device_id, subject, link, way, is_between_devices,
      floor(log2(each_bytes)) AS size_class,
      sum(transfer_count) AS transfer_count,
      sum(each_bytes * transfer_count) AS size_bytes,
      sum(duration_ns) AS duration_ns
    FROM transfers
    WHERE duration_ns > 0
    GROUP BY ALL
  ),

  compared AS MATERIALIZED (
    SELECT
      classes.*,
      count(*) OVER alike > 1 AS has_peer,
      greatest(
        {{ statistics.upper_median('size_bytes / duration_ns') }} OVER alike,
        {{ threshold('slow_link', 'floor_gb_per_s') }} / {{ threshold('slow_link', 'slow_ratio') }}
      ) AS usual_gb_per_s
    FROM classes
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
    WINDOW alike AS (PARTITION BY run, way, size_class)
  ),

  links AS (
    SELECT
      capture_id, device_id, subject, link,
      sum(transfer_count) AS transfer_count,
      sum(size_bytes) AS size_bytes,
      sum(duration_ns) AS duration_ns,
      sum(TRY_CAST(size_bytes / usual_gb_per_s AS BIGINT)) AS usual_ns
    FROM compared
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  subject,
  duration_ns - usual_ns AS at_stake_ns,
  format(
    '{} ({}) ran at {:.1f} GB/s. The expected bandwidth is at least {:.1f} GB/s.',
    {{ wording.counted('transfer_count', 'large transfer') }}, subject, size_bytes / duration_ns,
    size_bytes / nullif(usual_ns, 0)
  ) || concat(
    format(
      ' During these transfers, the highest sampled bandwidth of the device''s {} was {:.1f} GB/s',
      port.title, peak_gb_per_s
    ) || concat(format(', out of {:.1f} GB/s', speed_gb_per_s), '.'),
    format(
      ' During the capture, the device received {} and retransmitted {}.',
      {{ wording.counted('pause_count', 'pause frame') }},
      {{ wording.counted('retry_count', 'packet') }}
    )
  ) AS evidence
FROM links
LEFT JOIN {{ ref('derived.totals.ports') }} AS port USING (capture_id, device_id, link)
WHERE usual_ns <= duration_ns * {{ threshold('slow_link', 'slow_ratio') }}
UNION ALL BY NAME
SELECT capture_id, device_id, 'links' AS lack
FROM {{ ref('derived.totals.devices') }} AS device
SEMI JOIN {{ ref('core.collectives') }} AS op USING (capture_id, device_id)
ANTI JOIN (FROM compared WHERE has_peer AND is_between_devices) AS link
  USING (capture_id, device_id)
