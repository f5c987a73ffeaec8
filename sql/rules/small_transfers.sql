-- Small communication ops and copies, whose time is mostly overhead. An op counts with the shortest
-- duration of its like on any rank, which has the least waiting in it. Time behind kernels is not
-- at stake.
-- Grain: one row per device and kind of transfer.
-- Key: capture_id, device_id, subject, lack.
-- Scope: run.
-- Applies: timeline.
-- Requires: work, copies.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
WITH
  collectives AS (
    SELECT
      capture_id, device_id,
      size_bytes::DOUBLE AS size_bytes,
      count(*) AS transfer_count,
      count(*) * min(min(duration_ns)) OVER (
        PARTITION BY run, group_id, op_type, element_count, op.size_bytes
      ) AS transfer_ns
    FROM {{ ref('core.collectives') }} AS op
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
    GROUP BY capture_id, device_id, run, group_id, op_type, element_count, op.size_bytes
  ),

  transfers AS MATERIALIZED (
    SELECT
      *, 'communication ops' AS subject,
      {{ threshold('small_transfers', 'collective_bytes') }} AS limit_bytes
    FROM collectives
    UNION ALL
    SELECT
      capture_id, device_id, copy_bytes, transfer_count, duration_ns, 'copies',
      {{ threshold('small_transfers', 'copy_bytes') }}
    FROM {{ ref('derived.totals.copies') }}
  ),

  small AS (
    SELECT
      capture_id, device_id, subject, limit_bytes,
      sum(transfer_count) AS small_count,
      sum(transfer_ns) AS small_ns,
      sum(size_bytes * transfer_count) / small_count AS mean_bytes
    FROM transfers
    WHERE size_bytes < limit_bytes
    GROUP BY capture_id, device_id, subject, limit_bytes
  ),

  unsized AS (
    SELECT capture_id, device_id
    FROM transfers
    WHERE size_bytes IS NULL
    GROUP BY capture_id, device_id, subject
    HAVING sum(transfer_count) >= {{ threshold('small_transfers', 'min_count') }}
  )

SELECT
  capture_id, device_id,
  subject,
  least(small_ns, CASE subject WHEN 'copies' THEN copy_ns ELSE exposed_ns END) AS at_stake_ns,
  format(
    '{:,} {} moved less than {} each ({} on average). Even at their fastest, they take {} in '
      || 'total.',
    small_count::BIGINT,
    CASE subject WHEN 'copies' THEN 'memory copies' ELSE 'communication operators' END,
    format_bytes(limit_bytes::BIGINT), format_bytes(mean_bytes::BIGINT),
    {{ wording.time('small_ns') }}
  ) AS evidence
FROM small
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE small_count >= {{ threshold('small_transfers', 'min_count') }}
  AND at_stake_ns >= running_ns * {{ threshold('small_transfers', 'time_ratio') }}
UNION ALL BY NAME
SELECT DISTINCT capture_id, device_id, 'sizes' AS lack FROM unsized
