-- The host's calls into the runtime, in narrow rows.
-- Grain: one row per call.
-- Key: capture_id, call_index.
CREATE TABLE calls (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture. Of two calls with one span, the higher is the outer.
  call_index BIGINT,
  -- Its row in `call_kinds`.
  call_kind_id INTEGER,
  -- The thread that made it.
  thread_id UINTEGER,
  -- When it began.
  start_ns BIGINT,
  -- How long it lasted.
  duration_ns BIGINT,
  -- Whether it ended before collection began, and built no model.
  is_before_capture BOOLEAN
)
