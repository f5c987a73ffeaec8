-- The critical paths.
-- Grain: one row per part of a path.
-- Key: path_id, position.
-- Scope: run.
CREATE TABLE replayed_parts (
  capture_id BIGINT,  -- The capture that the part is in.
  device_id INTEGER,  -- The device that it ran on, or was for.
  path_id BIGINT,     -- Its rows in `replayed_steps`.
  position BIGINT,    -- Its place on the path, from 1.
  cause VARCHAR,      -- A row of data/path_causes.csv.
  op VARCHAR,         -- The op or the sync that it is, or leads to.
  task_index BIGINT,  -- That op's row in `tasks`.
  stream_id INTEGER,  -- The stream, on the device.
  thread_id BIGINT,   -- The thread, on the host.
  start_ns BIGINT,    -- When it began, on its own capture's clock.
  offset_ns BIGINT,   -- When it began, counted from the start of the path.
  duration_ns BIGINT  -- How long it lasted.
)
