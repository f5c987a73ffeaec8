-- What the profiler itself says of a source line, with all that is inlined on it.
-- Grain: one row per launch and line.
-- Key: capture_id, launch_number, path, line.
CREATE TABLE line_totals (
  capture_id BIGINT,      -- The capture.
  launch_number INTEGER,  -- The launch.
  path VARCHAR,           -- The source file.
  line INTEGER,           -- The line in it, from 1.
  execution_count BIGINT, -- The instructions that it executed.
  cycles BIGINT           -- Their cycles.
)
