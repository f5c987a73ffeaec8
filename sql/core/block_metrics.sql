-- The metrics of the blocks that the user asked to see.
-- Grain: one row per block, core and metric of its chip.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, metric.
CREATE TABLE block_metrics (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- As in `launches`. It is repeated so that a filter on it spares working out other rows.
  kernel_name VARCHAR,
  -- The block. On a chip that counts all blocks together, it is 0.
  block_id INTEGER,
  -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  core VARCHAR,
  -- Tells a mix kernel's two vector cores apart; else 0.
  sub_block_id INTEGER,
  -- The first of the vendor reports that has it, such as `PipeUtilization`.
  metric_group VARCHAR,
  -- Its name, such as `vec_ratio`.
  metric VARCHAR,
  -- Its value.
  value DOUBLE,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  unit VARCHAR
)
