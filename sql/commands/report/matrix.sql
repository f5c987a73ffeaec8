-- What moved between each two ranks. They are pooled into at most {{ most }} to a side.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  links AS (
    SELECT *, max(greatest(rank, peer_rank)) OVER () // {{ most }} + 1 AS pool_size
    FROM {{ ref('v1.communication.communication_matrix') }}
    WHERE {{ this.has_device() }} AND rank IS NOT NULL AND peer_rank IS NOT NULL
  )

SELECT
  rank // pool_size * pool_size AS rank,
  peer_rank // pool_size * pool_size AS peer_rank,
  pool_size,
  sum(size_bytes)::BIGINT AS size_bytes,
  sum(size_bytes) FILTER (transfer_ns IS NOT NULL) / nullif(sum(transfer_ns), 0) AS gb_per_s
FROM links
GROUP BY ALL
ORDER BY ALL
