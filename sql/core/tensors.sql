-- The inputs and outputs of ops.
-- Grain: one row per tensor of a kind of task.
-- Key: capture_id, task_kind_id, role, position.
CREATE TABLE tensors (
  capture_id BIGINT,    -- The capture.
  task_kind_id INTEGER, -- Its row in `task_kinds`.
  role VARCHAR,         -- `input` or `output`.
  position INTEGER,     -- Its place among those, from 0.
  shape VARCHAR,        -- Its dimensions, with commas between. An unknown length is -1.
  data_type VARCHAR,    -- The element type.
  format VARCHAR        -- The memory layout.
)
