-- Where the framework asked for each task: at the enqueue if it was queued, or else at its launch.
-- Grain: one row per task that has a launch of its own.
-- Key: capture_id, task_index.
CREATE TABLE task_requests (
  -- The capture.
  capture_id BIGINT,
  -- Its row in `tasks`.
  task_index BIGINT,
  -- The thread that asked.
  thread_id BIGINT,
  -- When it asked.
  requested_ns BIGINT
)
