-- The memory that was planned for graphs when they were compiled.
-- Grain: one row per block, or total of a graph. A total follows its blocks.
-- Key: capture_id, position.
CREATE TABLE static_allocations (
  capture_id BIGINT, -- The capture.
  position BIGINT,   -- Its place among the capture's.
  op_name VARCHAR,   -- The op that the block is for; NULL for a total.
  graph_id BIGINT,   -- The graph.
  subgraph VARCHAR,  -- The root node of a static subgraph.
  first_node BIGINT, -- The first node during which the block is in use.
  last_node BIGINT,  -- The last such node; NULL if it lasts until the graph ends.
  size_bytes BIGINT  -- Its size.
)
