-- Links whose large transfers are much slower than like ones on the run's other links, or than any
-- link should be. The way between a device and its host is a link too.
WITH
  -- An RDMA send only posts its payload, so its own duration says nothing.
  large_hops AS (
    SELECT *, transport = 'RDMA' AS is_posted
    FROM {{ ref('sources.msprof.communication.hccl_kinds') }}
    WHERE size_bytes >= {{ threshold('large_bytes') }}
      AND local_rank <> remote_rank
      AND remote_rank < rank_count
  ),

  hops AS MATERIALIZED (
    SELECT
      {{ DEVICE }},
      hop_kind_id,
      count(*) AS transfer_count,
      sum(coalesce(TRY_CAST(size_bytes / nullif(rdma_gb_per_s, 0) AS BIGINT), duration_ns))
        AS duration_ns
    FROM {{ ref('sources.msprof.matching.tasks') }} AS task
    JOIN (
      FROM {{ ref('sources.msprof.communication.collective_tasks') }} AS hop
      JOIN large_hops USING (capture_id, hop_kind_id)
      WHERE NOT is_posted OR rdma_gb_per_s IS NOT NULL
    ) AS hop USING (capture_id, task_index)
    GROUP BY ALL
  ),

  transfers AS (
    SELECT
      {{ DEVICE }},
      format('{} with rank {} of its group', link, remote_rank) AS subject,
      concat_ws(' ', link, transport, name) AS way,
      size_bytes::DOUBLE AS each_bytes,
      transfer_count,
      duration_ns,
      true AS is_between_devices
    FROM hops
    JOIN large_hops USING (capture_id, hop_kind_id)
    UNION ALL
    SELECT
      {{ DEVICE }}, copy_direction, copy_direction, copy_bytes, transfer_count, duration_ns, false
    FROM copies
    WHERE copy_bytes >= {{ threshold('large_bytes') }}
      AND copy_direction IN ('host to device', 'device to host')
  ),

  -- Bandwidth grows with size, so only sizes within a factor of two are alike.
  classes AS (
    SELECT
      {{ DEVICE }}, subject, way, is_between_devices, floor(log2(each_bytes)) AS size_class,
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
        {{ answers.upper_median('size_bytes / duration_ns') }} OVER alike,
        {{ threshold('floor_gb_per_s') }} / {{ threshold('slow_ratio') }}
      ) AS usual_gb_per_s
    FROM classes
    JOIN devices USING ({{ DEVICE }})
    WINDOW alike AS (PARTITION BY run, way, size_class)
  ),

  links AS (
    SELECT
      {{ DEVICE }}, subject,
      sum(transfer_count) AS transfer_count,
      sum(size_bytes) AS size_bytes,
      sum(duration_ns) AS duration_ns,
      sum(TRY_CAST(size_bytes / usual_gb_per_s AS BIGINT)) AS usual_ns
    FROM compared
    GROUP BY ALL
  )

SELECT
  {{ DEVICE }},
  subject,
  duration_ns - usual_ns AS at_stake_ns,
  format(
    '{} ({}) ran at {:.1f} GB/s, where {:.1f} GB/s or more could be expected.',
    {{ counted('transfer_count', 'large transfer') }}, subject, size_bytes / duration_ns,
    size_bytes / nullif(usual_ns, 0)
  ) AS evidence
FROM links
WHERE usual_ns <= duration_ns * {{ threshold('slow_ratio') }}
UNION ALL BY NAME
SELECT {{ DEVICE }}, 'links' AS lack
FROM devices
SEMI JOIN {{ ref('sources.msprof.communication.collectives') }} AS op USING ({{ DEVICE }})
ANTI JOIN (FROM compared WHERE has_peer AND is_between_devices) AS link USING ({{ DEVICE }})
UNION ALL BY NAME
{{ lacking(['timeline', 'work']) }}
