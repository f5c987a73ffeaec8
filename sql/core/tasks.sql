-- Everything that the devices ran, in narrow rows.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
CREATE TABLE tasks (
  capture_id BIGINT,               -- The capture.
  task_index BIGINT,               -- Identifies it in its capture.
  device_id INTEGER,               -- The device's number on its host.
  stream_id INTEGER,               -- The stream that ran it.
  task_id BIGINT,                  -- Its number on the stream, which wraps and repeats.
  batch_id INTEGER,                -- How often the stream's task ids had begun again.
  last_context_id UINTEGER, -- The highest number among the sub-tasks of its task, if there are any.
  task_kind_id INTEGER,            -- Its row in `task_kinds`.
  start_ns BIGINT,                 -- When it began.
  duration_ns BIGINT,              -- How long it ran.
  -- Whether it was launched for a graph, and not for this one execution.
  is_replay BOOLEAN DEFAULT false,
  -- Which replay of its graph it is in, from 1. NULL for a wait. Where the call that replayed it is
  -- known, that is its launch, `is_replay` is false, and all graphs share the count.
  replay_number INTEGER,
  call_index BIGINT,               -- The call that launched it.
  thread_id UINTEGER,              -- The thread that submitted it.
  queued_ns BIGINT                 -- From its submission to its start.
)
