-- The distinct things that the tasks of collectives do.
-- Grain: one row per kind of such task.
-- Key: capture_id, collective_task_kind_id.
CREATE TABLE collective_task_kinds (
  capture_id BIGINT,               -- The capture.
  collective_task_kind_id INTEGER, -- Identifies it in its capture.
  name VARCHAR,                    -- What it does, such as `Memcpy` or `Notify_Wait`.
  plane_id BIGINT,                 -- The plane that it is on.
  local_rank BIGINT,               -- The device's rank within the group.
  remote_rank BIGINT,              -- The rank at the other end.
  rank_count BIGINT,               -- The ranks in the group.
  link VARCHAR,                    -- The physical link, such as `HCCS`.
  transport VARCHAR,               -- Such as `SDMA` or `RDMA`.
  data_type VARCHAR,               -- The element type.
  size_bytes BIGINT,               -- What it moves.
  notify_id VARCHAR,               -- The signal that it waits for or sends.
  trace_args VARCHAR               -- What the trace shows of it, as the members of a JSON object.
)
