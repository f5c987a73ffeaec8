-- The graph engine's plans for the memory of static graphs.
-- Into: core.static_allocations.
-- Needs: raw.static_op_mem.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
{% set GRAPH_END = codes.NONE - 1 %}
SELECT
  capture_id,
  stream_offset // 256 AS position,
  {{ dictionary.text('record', 'op_name_hash') }} AS op_name,
  graph_id,
  {{ dictionary.text('record', 'subgraph_hash') }} AS subgraph,
  CASE WHEN first_node <= {{ codes.NONE }} THEN first_node END AS first_node,
  CASE WHEN last_node < {{ GRAPH_END }} THEN last_node END AS last_node,
  CASE WHEN size_bytes BETWEEN 0 AND {{ 2 ** 48 }} THEN size_bytes END AS size_bytes
FROM {{ ref('raw.static_op_mem') }} AS record
