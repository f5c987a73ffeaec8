-- The time of each round's ops. Those outside every step have no round.
-- Grain: one row per side and round.
-- Storage: temporary.
SELECT
  side,
  round_key,
  count(*) AS op_count,
  sum(duration_ns) AS op_ns,
  sum(duration_ns) FILTER (kind = 'compute') AS compute_ns,
  sum(duration_ns) FILTER (kind = 'communication') AS communication_ns,
  sum(duration_ns) FILTER (kind = 'copy') AS copy_ns
FROM {{ ref('commands.diff.executions') }}
GROUP BY ALL
