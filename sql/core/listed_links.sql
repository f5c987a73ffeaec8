-- The profiler's matrix of links, row by row. `link_totals` has its sums.
-- Grain: one row per link of an op, or of a summary of the ops of a step, group and type.
-- Key: none.
CREATE TABLE listed_links (
  capture_id BIGINT,        -- The capture.
  step_id BIGINT,           -- The step that it is listed under.
  group_id UBIGINT,         -- The group, as in `collectives`.
  summary VARCHAR,          -- Such as `allreduce-top1` or `allreduce-total`; NULL for a plain op.
  op_name VARCHAR,          -- The op; NULL for a total.
  local_rank BIGINT,        -- The device's rank within the group.
  remote_rank BIGINT,       -- The rank at the other end, which is the same for a local copy.
  transport VARCHAR,        -- Such as `HCCS`, `RDMA` or `LOCAL`.
  size_bytes BIGINT,        -- What was moved.
  transit_ns DECIMAL(18, 3) -- How long that took.
)
