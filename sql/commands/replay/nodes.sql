-- The nodes as numbers, after the origin.
{% set CAUSES = table('path_causes') | map(attribute='cause') | list %}
SELECT
  node_id, work_ns, work_id, device_key IS NOT NULL AS has_device,
  coalesce(list_position({{ CAUSES }}, cause) - 1, 0) AS cause_number
FROM {{ ref('commands.graph.nodes') }}
UNION ALL
SELECT 0, 0, 0, false, 0
ORDER BY node_id
