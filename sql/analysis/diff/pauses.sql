-- How far the length of a capture without steps is a matter of chance, if each pause between its
-- ops is.
-- Grain: one row per side and round, without steps.
WITH
  pauses AS (
    SELECT
      side,
      round_key,
      start_ns - max(start_ns + duration_ns) OVER (
        PARTITION BY side, round_key
        ORDER BY start_ns
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
      ) AS pause_ns
    FROM {{ ref('diff.executions') }}
    WHERE NOT {{ basis.is_per_step }}
  )

SELECT side, round_key, count(*) * var_samp(greatest(pause_ns, 0)) AS span_variance
FROM pauses
WHERE pause_ns IS NOT NULL
GROUP BY side, round_key
