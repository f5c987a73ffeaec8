-- Small communication ops and copies, whose time is mostly overhead. An op counts with the shortest
-- duration of its like on any rank, which has the least waiting in it. Time behind kernels is not
-- at stake.
WITH
  collectives AS (
    SELECT
      {{ DEVICE }},
      element_count::DOUBLE * sizes.size_bytes AS size_bytes,
      count(*) AS transfer_count,
      count(*) * min(min(duration_ns)) OVER (
        PARTITION BY run, group_hash, op_type, element_count, sizes.size_bytes
      ) AS transfer_ns
    FROM {{ ref('sources.msprof.communication.collectives') }} AS op
    JOIN {{ ref('raw.captures') }} AS capture USING (capture_id)
    LEFT JOIN {{ ref('data.element_sizes') }} AS sizes USING (data_type)
    GROUP BY {{ DEVICE }}, run, group_hash, op_type, element_count, sizes.size_bytes
  ),

  transfers AS MATERIALIZED (
    SELECT *, 'communication ops' AS subject, {{ threshold('collective_bytes') }} AS limit_bytes
    FROM collectives
    UNION ALL
    SELECT
      {{ DEVICE }}, copy_bytes, transfer_count, duration_ns, 'copies', {{ threshold('copy_bytes') }}
    FROM copies
  ),

  small AS (
    SELECT
      {{ DEVICE }}, subject, limit_bytes,
      sum(transfer_count) AS small_count,
      sum(transfer_ns) AS small_ns,
      sum(size_bytes * transfer_count) / small_count AS mean_bytes
    FROM transfers
    WHERE size_bytes < limit_bytes
    GROUP BY {{ DEVICE }}, subject, limit_bytes
  )

SELECT
  {{ DEVICE }},
  subject,
  least(small_ns, CASE subject WHEN 'copies' THEN copy_ns ELSE exposed_ns END) AS at_stake_ns,
  format(
    '{:,} {} moved less than {} each, {} on average, and would take {} even at their quickest.',
    small_count::BIGINT, subject, format_bytes(limit_bytes::BIGINT),
    format_bytes(mean_bytes::BIGINT), {{ time('small_ns') }}
  ) AS evidence
FROM small
JOIN devices USING ({{ DEVICE }})
WHERE small_count >= {{ threshold('least_count') }}
  AND at_stake_ns >= running_ns * {{ threshold('time_ratio') }}
UNION ALL BY NAME
SELECT DISTINCT {{ DEVICE }}, 'sizes' AS lack
FROM (
  SELECT {{ DEVICE }}
  FROM transfers
  WHERE size_bytes IS NULL
  GROUP BY {{ DEVICE }}, subject
  HAVING sum(transfer_count) >= {{ threshold('least_count') }}
)
UNION ALL BY NAME
{{ lacking(['timeline', 'work']) }}
