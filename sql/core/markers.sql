-- The instants and the times that a program named.
-- Grain: one row per marker.
-- Key: capture_id, marker_index.
CREATE TABLE markers (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  marker_index BIGINT,
  -- Its text.
  name VARCHAR,
  -- The domain that it is in.
  domain VARCHAR,
  -- How it was made, such as `push/pop`.
  kind VARCHAR,
  -- The thread that made it.
  thread_id BIGINT,
  -- When it began on the host.
  start_ns BIGINT,
  -- How long it lasted there.
  duration_ns BIGINT,
  -- The device, if it was put on a stream.
  device_id INTEGER,
  -- That stream.
  stream_id INTEGER,
  -- Its number on the stream.
  task_id BIGINT,
  -- When the stream reached it.
  device_start_ns BIGINT,
  -- How long the stream took from its start to its end.
  device_duration_ns BIGINT,
  -- What the trace shows of it, as a JSON object.
  trace_args VARCHAR
)
