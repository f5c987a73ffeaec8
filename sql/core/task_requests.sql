-- Where the framework asked for each task: at the enqueue if it was queued, or else at its launch.
-- Grain: one row per task that has a launch of its own.
-- Key: capture_id, task_index.
CREATE TABLE task_requests (
  capture_id BIGINT,  -- The capture.
  task_index BIGINT,  -- Its row in `tasks`.
  thread_id BIGINT,   -- The thread that asked.
  requested_ns BIGINT -- When it asked.
)
