-- The edges as numbers. Their order settles which of two that tie is on the path.
{% set CAUSES = table('path_causes') | map(attribute='cause') | list %}
SELECT
  target_id, coalesce(source_id, 0) AS source_id, slack_ns, length_ns, is_inferred,
  list_position({{ CAUSES }}, cause) - 1 AS cause_number
FROM {{ ref('commands.graph.edges') }}
ORDER BY target_id, source_id, slack_ns, cause_number
