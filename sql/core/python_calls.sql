-- The calls that the framework's Python tracer saw.
-- Grain: one row per call.
-- Key: capture_id, call_index.
CREATE TABLE python_calls (
  capture_id BIGINT,     -- The capture.
  call_index BIGINT,     -- Identifies it among those of its capture.
  function_id UBIGINT,   -- Its row in `python_functions`, if the name was recorded.
  is_builtin BOOLEAN,    -- Whether it calls a built-in.
  thread_id BIGINT,      -- The thread that made it.
  start_ns BIGINT,       -- When it began.
  end_ns BIGINT,         -- When it returned, or else its thread's last event.
  depth INTEGER,         -- How many calls are around it.
  parent_index BIGINT,   -- The call that made it.
  position BIGINT,       -- Orders it among its thread's calls and returns.
  last_position BIGINT,  -- That of its return.
  parent_position BIGINT -- That of its parent.
)
