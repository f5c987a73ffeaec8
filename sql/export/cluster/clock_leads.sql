-- How far one capture's clock is ahead of another's. Some collectives cannot end on any rank before
-- all have joined, so they end together, unless each rank's share has its own size (a `v`). Each
-- is compared with its end in the first capture.
-- Grain: one row per pair of captures that are compared.
-- Key: none.
-- Scope: run.
{% set execution = 'run, round, group_hash, name' %}
WITH
  ends AS (
    SELECT
      run, round, group_hash, op.name, capture_id, position, local_rank, element_count,
      op.start_ns + op.duration_ns AS end_ns
    FROM {{ ref('sources.msprof.communication.collectives') }} AS op
    JOIN {{ ref('export.cluster.members') }} AS member USING (capture_id)
    WHERE regexp_matches(op.name, '(?i)(all_?(reduce|gather|to_?all)|reduce_?scatter)[^v]')
      AND group_hash <> 0 AND round IS NOT NULL AND NOT is_fused
  ),

  first_ends AS (
    SELECT
      {{ execution }},
      arg_min(capture_id, position) AS first_capture_id,
      arg_min(element_count, position) AS first_element_count,
      arg_min(end_ns, (position, end_ns)) AS first_end_ns
    FROM ends
    GROUP BY ALL
    -- Groups that share a name cannot be told apart.
    HAVING count(DISTINCT local_rank) = count(local_rank)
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
JOIN first_ends USING ({{ execution }})
WHERE capture_id <> first_capture_id
GROUP BY capture_id, first_capture_id
-- Where sizes differ, the two began counting at different collectives.
HAVING count(*) FILTER (element_count <> first_element_count) = 0
ORDER BY count(*) DESC, capture_id, first_capture_id
