-- The host's calls into the runtime, in narrow rows.
-- Grain: one row per call.
-- Key: capture_id, call_index.
CREATE TABLE calls (
  capture_id BIGINT,    -- The capture.
  -- Identifies it in its capture. Of two calls with one span, the higher is the outer.
  call_index BIGINT,
  call_kind_id INTEGER, -- Its row in `call_kinds`.
  thread_id UINTEGER,   -- The thread that made it.
  start_ns BIGINT,      -- When it began.
  duration_ns BIGINT,   -- How long it lasted.
  -- Whether it ended before collection began, and built no model.
  is_before_capture BOOLEAN DEFAULT false
)
