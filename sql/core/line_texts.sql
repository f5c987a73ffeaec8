-- The source text that a capture brought with it.
-- Grain: one row per launch and line.
-- Key: capture_id, launch_number, path, line.
CREATE TABLE line_texts (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  path VARCHAR,          -- The source file.
  line INTEGER,          -- The line in it, from 1.
  text VARCHAR           -- Its text.
)
