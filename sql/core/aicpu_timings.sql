-- Where AI CPU tasks spent their time, as the AI CPU measured it.
-- Grain: one row per timed task.
-- Key: capture_id, task_index.
CREATE TABLE aicpu_timings (
  -- The capture.
  capture_id BIGINT,
  -- The task.
  task_index BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- The op's name.
  op_name VARCHAR,
  -- How many parts were timed.
  part_count BIGINT,
  -- When the first began.
  start_ns BIGINT,
  -- Until the last ended.
  duration_ns BIGINT,
  -- Time spent computing.
  compute_ns BIGINT,
  -- Time spent copying.
  copy_ns BIGINT,
  -- Time spent dispatching.
  dispatch_ns BIGINT,
  -- From the task being handed to the AI CPU until that was done with it.
  total_ns BIGINT
)
