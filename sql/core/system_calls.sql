-- The program's calls into the operating system and its thread library.
-- Grain: one row per call.
-- Key: capture_id, call_index.
CREATE TABLE system_calls (
  capture_id BIGINT, -- The capture.
  call_index BIGINT, -- Its number in the capture.
  name VARCHAR,      -- The function.
  thread_id BIGINT,  -- The thread that called it.
  start_ns BIGINT,   -- When it began.
  duration_ns BIGINT -- How long it lasted.
)
