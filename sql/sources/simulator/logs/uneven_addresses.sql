-- The addresses with more starts than ends, or more ends, so that their numbers do not pair them.
-- Grain: one row per timeline and such address.
-- Key: capture_id, timeline_id, address.
-- Storage: stored.
-- Needs: raw.simulator_ticks.
SELECT
  capture_id, timeline_id, address, has_hole,
  count(*) FILTER (is_end) AS end_count,
  count(*) - end_count AS start_count
FROM {{ ref('sources.simulator.logs.ticks') }}
WHERE NOT has_ids
GROUP BY capture_id, timeline_id, address, has_hole
HAVING start_count <> end_count
