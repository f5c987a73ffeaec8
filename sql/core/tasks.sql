-- Everything that the devices ran, in narrow rows.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
CREATE TABLE tasks (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  task_index BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- The stream that ran it.
  stream_id INTEGER,
  -- Its number on the stream, which wraps and repeats.
  task_id BIGINT,
  -- How often the stream's task ids had begun again.
  batch_id INTEGER,
  -- The highest number among the sub-tasks of its task, if there are any.
  last_context_id UINTEGER,
  -- Its row in `task_kinds`.
  task_kind_id INTEGER,
  -- When it began.
  start_ns BIGINT,
  -- How long it ran.
  duration_ns BIGINT,
  -- Whether it was launched for a graph, and not for this one execution.
  is_replay BOOLEAN,
  -- Which replay of its graph it is in, from 1. NULL for a wait.
  replay_number INTEGER,
  -- The call that launched it.
  call_index BIGINT,
  -- The thread that submitted it.
  thread_id UINTEGER,
  -- From its submission to its start.
  queued_ns BIGINT
)
