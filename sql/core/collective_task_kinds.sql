-- The distinct things that the tasks of collectives do.
-- Grain: one row per kind of such task.
-- Key: capture_id, collective_task_kind_id.
CREATE TABLE collective_task_kinds (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  collective_task_kind_id INTEGER,
  -- What it does, such as `Memcpy` or `Notify_Wait`.
  name VARCHAR,
  -- The plane that it is on.
  plane_id BIGINT,
  -- The device's rank within the group.
  local_rank BIGINT,
  -- The rank at the other end.
  remote_rank BIGINT,
  -- The ranks in the group.
  rank_count BIGINT,
  -- The physical link, such as `HCCS`.
  link VARCHAR,
  -- Such as `SDMA` or `RDMA`.
  transport VARCHAR,
  -- The element type.
  data_type VARCHAR,
  -- What it moves.
  size_bytes BIGINT,
  -- The signal that it waits for or sends.
  notify_id VARCHAR,
  -- What the trace shows of it, as the members of a JSON object.
  trace_args VARCHAR
)
