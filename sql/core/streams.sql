-- The streams that run a part of a graph's stream, which was split into several.
-- Grain: one row per such stream.
-- Key: capture_id, stream_id.
CREATE TABLE streams (
  -- The capture.
  capture_id BIGINT,
  -- The stream that runs the tasks.
  stream_id INTEGER,
  -- The graph's own number for it.
  logical_stream_id BIGINT
)
