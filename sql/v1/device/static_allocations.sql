-- The blocks that were planned for the ops of static graphs, when those were compiled. They have no
-- times: a graph's nodes are numbered in the order in which they run.
-- Grain: one row per block.
-- Key: none.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  planned AS (
    SELECT
      *,
      first_value(CASE WHEN op_name IS NULL THEN [size_bytes] END IGNORE NULLS) OVER (
        PARTITION BY capture_id, graph_id, subgraph ORDER BY position
        ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
      )[1] AS total_bytes
    FROM {{ ref('core.static_allocations') }}
  )

SELECT
  {{ columns.capture_id('block') }},
  -- The graph.
  block.graph_id,
  -- The root node of its static subgraph, in a graph that is otherwise dynamic.
  block.subgraph,
  -- The op that it is for.
  block.op_name AS name,
  -- The first node during which it is in use.
  block.first_node,
  -- The last such node; NULL if it lasts until the graph ends.
  block.last_node,
  -- Its size.
  block.size_bytes,
  -- All that the graph or subgraph is given. Blocks share memory, so this is not their sum.
  nullif(block.total_bytes, 0) AS graph_bytes
FROM planned AS block
WHERE block.op_name IS NOT NULL
