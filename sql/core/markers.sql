-- The instants and the times that a program named.
-- Grain: one row per marker.
-- Key: capture_id, marker_index.
CREATE TABLE markers (
  capture_id BIGINT,         -- The capture.
  marker_index BIGINT,       -- Identifies it in its capture.
  name VARCHAR,              -- Its text.
  domain VARCHAR,            -- The domain that it is in.
  kind VARCHAR,              -- How it was made, such as `push/pop`.
  thread_id BIGINT,          -- The thread that made it.
  start_ns BIGINT,           -- When it began on the host.
  duration_ns BIGINT,        -- How long it lasted there.
  device_id INTEGER,         -- The device, if it was put on a stream.
  stream_id INTEGER,         -- That stream.
  task_id BIGINT,            -- Its number on the stream.
  device_start_ns BIGINT,    -- When the stream reached it.
  device_duration_ns BIGINT, -- How long the stream took from its start to its end.
  trace_args VARCHAR         -- What the trace shows of it, as a JSON object.
)
