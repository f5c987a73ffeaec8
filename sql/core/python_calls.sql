-- The calls that the framework's Python tracer saw.
-- Grain: one row per call.
-- Key: capture_id, call_index.
CREATE TABLE python_calls (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it among those of its capture.
  call_index BIGINT,
  -- Its row in `python_functions`, if the name was recorded.
  function_id UBIGINT,
  -- Whether it calls a built-in.
  is_builtin BOOLEAN,
  -- The thread that made it.
  thread_id BIGINT,
  -- When it began.
  start_ns BIGINT,
  -- When it returned, or else its thread's last event.
  end_ns BIGINT,
  -- How many calls are around it.
  depth INTEGER,
  -- The call that made it.
  parent_index BIGINT,
  -- Its place among its thread's calls and returns.
  position BIGINT,
  -- That of its return.
  last_position BIGINT,
  -- That of its parent.
  parent_position BIGINT
)
