-- What collectives moved between two ranks, as the profiler added it up. It stands in for their
-- tasks.
-- Grain: one row per device, group, type of op and link.
-- Key: none.
CREATE TABLE link_totals (
  capture_id BIGINT,  -- The capture.
  device_id INTEGER,  -- The device's number on its host.
  group_id UBIGINT,   -- The group, as in `collectives`.
  op_type VARCHAR,    -- What the profiler calls the ops.
  remote_rank BIGINT, -- The rank at the other end, within the group.
  link VARCHAR,       -- Such as `HCCS` or `RDMA`.
  op_count BIGINT,    -- The ops of that type in the group.
  size_bytes BIGINT,  -- What they moved over the link.
  duration_ns BIGINT  -- How long that took, without waiting.
)
