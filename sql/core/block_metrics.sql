-- The metrics of the blocks that the user asked to see.
-- Grain: one row per block, core and metric of its chip.
-- Key: capture_id, launch_number, block_id, core, sub_block_id, metric.
CREATE TABLE block_metrics (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  -- As in `launches`. It is repeated so that a filter on it spares working out other rows.
  kernel_name VARCHAR,
  block_id INTEGER,      -- The block. On a chip that counts all blocks together, it is 0.
  core VARCHAR,          -- The kind of core: `cube` or `vector`; `core` on a chip with one kind.
  sub_block_id INTEGER,  -- Tells a mix kernel's two vector cores apart; else 0.
  metric_group VARCHAR,  -- The first of the vendor reports that has it, such as `PipeUtilization`.
  metric VARCHAR,        -- Its name, such as `vec_ratio`.
  value DOUBLE,          -- Its value.
  unit VARCHAR           -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
)
