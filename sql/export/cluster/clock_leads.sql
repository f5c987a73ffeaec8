-- How far one capture's clock is ahead of another's, by the collectives that end together on all
-- ranks. Each is compared with its end in the first capture.
-- Grain: one row per pair of captures that are compared.
-- Key: none.
-- Scope: run.
WITH
  ends AS (
    SELECT
      team_id, match_number, capture_id, position, group_rank, signature,
      op.start_ns + op.duration_ns AS end_ns
    FROM {{ ref('derived.communication.matched_collectives') }} AS op
    JOIN {{ ref('export.cluster.members') }} AS member USING (capture_id)
    WHERE ends_together AND round IS NOT NULL
  ),

  first_ends AS (
    SELECT
      team_id,
      match_number,
      arg_min(capture_id, position) AS first_capture_id,
      arg_min(signature, position) AS first_signature,
      arg_min(end_ns, (position, end_ns)) AS first_end_ns
    FROM ends
    GROUP BY ALL
    -- Groups that share a name cannot be told apart.
    HAVING count(DISTINCT group_rank) = count(group_rank)
  )

SELECT
  capture_id,
  first_capture_id,
  -- The median of the differences.
  quantile_disc(end_ns - first_end_ns, 0.5) AS lead_ns,
  -- How far the middle half of them is spread.
  quantile_disc(end_ns - first_end_ns, 0.75) - quantile_disc(end_ns - first_end_ns, 0.25)
    AS spread_ns
FROM ends
JOIN first_ends USING (team_id, match_number)
WHERE capture_id <> first_capture_id
GROUP BY capture_id, first_capture_id
-- Where kinds or sizes differ, the ops were matched wrongly.
HAVING count(*) FILTER (signature <> first_signature) = 0
ORDER BY count(*) DESC, capture_id, first_capture_id
