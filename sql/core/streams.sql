-- The streams that run a part of a graph's stream, which was split into several.
-- Grain: one row per such stream.
-- Key: capture_id, stream_id.
CREATE TABLE streams (
  capture_id BIGINT,       -- The capture.
  stream_id INTEGER,       -- The stream that runs the tasks.
  logical_stream_id BIGINT -- The graph's own number for it.
)
