-- The inputs and outputs of ops.
-- Grain: one row per tensor of a kind of task.
-- Key: capture_id, task_kind_id, role, position.
CREATE TABLE tensors (
  -- The capture.
  capture_id BIGINT,
  -- Its row in `task_kinds`.
  task_kind_id INTEGER,
  -- `input` or `output`.
  role VARCHAR,
  -- Its place among those, from 0.
  position INTEGER,
  -- Its dimensions, with commas between. An unknown length is -1.
  shape VARCHAR,
  -- The element type.
  data_type VARCHAR,
  -- The memory layout.
  format VARCHAR
)
