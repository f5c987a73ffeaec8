-- How long each rank waited in an op for the last of the loaded ranks. It has waited only as far as
-- it both got there sooner and spent more time inside, so ops that were paired wrongly show none.
-- Grain: one row per execution of an op on a device that another device's can be compared with.
-- Key: capture_id, device_id, team_id, match_number.
-- Scope: run.
{% set MATCH = 'team_id, match_number, signature' %}
WITH
  matched AS MATERIALIZED (
    FROM {{ ref('derived.communication.matched_collectives') }}
  ),

  meetings AS (
    SELECT
      {{ MATCH }},
      count(*) AS member_count,
      min(duration_ns) AS shortest_ns,
      arg_min(rank, (duration_ns, rank)) AS last_rank,
      CASE WHEN count(approach_ns) = count(*) THEN max(approach_ns) END AS longest_approach_ns
    FROM matched
    JOIN {{ ref('derived.devices') }} AS device USING (capture_id, device_id)
    GROUP BY ALL
    HAVING member_count > 1
  )

SELECT
  matched.* EXCLUDE (ends_together, group_rank),
  member_count,
  last_rank,
  duration_ns = shortest_ns AS is_last,
  greatest(least(duration_ns - shortest_ns, longest_approach_ns - approach_ns), 0) AS wait_ns
FROM matched
JOIN meetings USING ({{ MATCH }})
