-- The nodes as numbers, after the origin. By time, most come after all that they need.
{% import 'commands/graph/macros/graph.sql' as graph %}
SELECT
  node_id,
  coalesce(work_ns, 0) AS work_ns,
  coalesce(work_id, 0) AS work_id,
  device_key IS NOT NULL AS has_device,
  coalesce({{ graph.cause_number('cause') }}, 0) AS cause_number
FROM (FROM {{ ref('commands.graph.nodes') }} UNION ALL BY NAME SELECT 0 AS node_id)
ORDER BY node_id > 0, end_ns, node_id
