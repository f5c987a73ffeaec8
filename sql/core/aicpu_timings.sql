-- Where AI CPU tasks spent their time, as the AI CPU measured it.
-- Grain: one row per timed task.
-- Key: capture_id, task_index.
CREATE TABLE aicpu_timings (
  capture_id BIGINT,  -- The capture.
  task_index BIGINT,  -- The task.
  device_id INTEGER,  -- The device's number on its host.
  op_name VARCHAR,    -- The op's name.
  part_count BIGINT,  -- How many parts were timed.
  start_ns BIGINT,    -- When the first began.
  duration_ns BIGINT, -- Until the last ended.
  compute_ns BIGINT,  -- Time spent computing.
  copy_ns BIGINT,     -- Time spent copying.
  dispatch_ns BIGINT, -- Time spent dispatching.
  total_ns BIGINT     -- From the task being handed to the AI CPU until that was done with it.
)
