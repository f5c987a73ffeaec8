-- The memory blocks that were planned for the operators of static graphs at compile time. The
-- blocks have no times. Their lifetimes are given as node numbers, and the nodes of a graph are
-- numbered in execution order. The view corresponds to msprof's `static_op_mem.csv`.
-- Grain: one row per memory block.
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
  -- The id of the graph.
  block.graph_id,
  -- The root node of the static subgraph that the block belongs to, if the rest of the graph is
  -- dynamic.
  block.subgraph,
  -- The operator that the block is planned for.
  block.op_name AS name,
  -- The number of the first node during which the block is in use: `Node Index Start` in
  -- `static_op_mem.csv`.
  block.first_node,
  -- The number of the last node during which the block is in use: `Node Index End` in
  -- `static_op_mem.csv`. NULL if the block is in use until the graph ends.
  block.last_node,
  -- The size of the memory block.
  block.size_bytes,
  -- The total memory that is assigned to the graph or subgraph. Blocks share memory, so this is not
  -- the sum of their sizes.
  nullif(block.total_bytes, 0) AS graph_bytes
FROM planned AS block
WHERE block.op_name IS NOT NULL
