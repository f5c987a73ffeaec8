-- All that a node waits for. The edge that was ready last binds it, and takes the time that passed.
-- Any other takes what its like do when they bind, and the rest is its slack. So waiting is never a
-- duration, unless nothing explains it.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
{% set PARTS = ['tasks', 'host', 'steps'] + ['meetings'] * facts.has_collectives %}
WITH
  found AS (
    {% for part in PARTS %}
    FROM {{ ref('commands.graph.edges.' ~ part) }}{{ ' UNION ALL BY NAME' if not loop.last }}
    {% endfor %}
  ),

  edges AS MATERIALIZED (
    SELECT
      *,
      gap_ns - coalesce(least_ns, 0) AS spare_ns,
      spare_ns = min(spare_ns) OVER (PARTITION BY target_id) AS binds
    FROM found
  ),

  usual AS (
    SELECT device_key, link, greatest(quantile_disc(spare_ns, 0.25), 0) AS usual_ns
    FROM edges
    WHERE binds AND link IN ('stream', 'launch', 'event', 'call', 'sync')
      AND spare_ns <= {{ threshold('idle_gaps', 'short_ns') }}
    GROUP BY ALL
  )

SELECT
  target_id, source_id, device_key,
  -- Whether it follows from times alone, and so can be wrong.
  link IN ('event', 'sync', 'room', 'rank') AS is_inferred,
  CASE WHEN binds THEN 0 ELSE greatest(spare_ns - coalesce(usual_ns, 0), 1) END AS slack_ns,
  gap_ns - slack_ns AS length_ns,
  coalesce(CASE WHEN binds AND spare_ns > long_ns THEN long_cause END, cause) AS cause
FROM edges
LEFT JOIN usual USING (device_key, link)
