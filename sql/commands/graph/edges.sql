-- All that a node waits for. The edge that was ready last binds it, and takes the time that passed.
-- Any other takes what its like do when they bind, and the rest is its slack. So waiting is never a
-- duration, unless nothing explains it.
{% from 'macros/thresholds.sql' import threshold %}
{% import 'commands/graph/macros/graph.sql' as graph %}
{% set LINKS = [
  'stream', 'launch', 'event', 'origin', 'thread', 'call', 'sync', 'room', 'rank', 'meeting', 'step'
] %}
{% set PARTS = ['tasks', 'host', 'steps'] + ['meetings'] * facts.has_collectives %}
WITH
  found AS (
    {% for part in PARTS %}
    FROM {{ ref('commands.graph.edges.' ~ part) }}{{ ' UNION ALL BY NAME' if not loop.last }}
    {% endfor %}
  ),

  edges AS MATERIALIZED (
    SELECT
      target_id, coalesce(source_id, 0) AS source_id, device_key, gap_ns,
      link::ENUM ({{ LINKS | map('literal') | join(', ') }}) AS link,
      gap_ns - coalesce(least_ns, 0) AS spare_ns,
      {{ graph.cause_number('cause') }} AS cause_number,
      {{ graph.cause_number('CASE WHEN spare_ns > long_ns THEN long_cause END') }} AS long_number
    FROM found
  ),

  bound AS MATERIALIZED (
    SELECT edges.*, spare_ns = least_spare_ns AS binds
    FROM edges
    JOIN (SELECT target_id, min(spare_ns) AS least_spare_ns FROM edges GROUP BY ALL) AS tightest
      USING (target_id)
  ),

  usual AS (
    SELECT device_key, link, greatest(quantile_disc(spare_ns, 0.25), 0) AS usual_ns
    FROM bound
    WHERE binds AND link IN ('stream', 'launch', 'event', 'call', 'sync')
      AND spare_ns <= {{ threshold('idle_gaps', 'short_ns') }}
    GROUP BY ALL
  )

SELECT
  target_id, source_id,
  -- Whether it follows from times alone, and so can be wrong.
  link IN ('event', 'sync', 'room', 'rank') AS is_inferred,
  CASE WHEN binds THEN 0 ELSE greatest(spare_ns - coalesce(usual_ns, 0), 1) END AS slack_ns,
  gap_ns - slack_ns AS length_ns,
  coalesce(CASE WHEN binds THEN long_number END, cause_number) AS cause_number
FROM bound
LEFT JOIN usual USING (device_key, link)
