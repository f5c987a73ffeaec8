-- How busy each pipe was, over the counts that can be believed.
-- Grain: one row per kind of task on a device, or launch, and kind of core and pipe.
-- Key: capture_id, device_id, task_kind_id, launch_number, core, pipe.
CREATE TABLE pipe_loads (
  capture_id BIGINT,     -- The capture.
  device_id INTEGER,     -- The device that ran the tasks.
  task_kind_id INTEGER,  -- Their row in `task_kinds`.
  launch_number INTEGER, -- Or else the row in `launches`.
  core VARCHAR,          -- `cube`, `vector` or `core`.
  pipe VARCHAR,          -- `cube`, `vec`, `scalar`, `mte1`, `mte2`, `mte3` or `fixpipe`.
  busy_cycles DOUBLE,    -- The cycles in which it was busy. A launch's are without its waiting.
  cycles DOUBLE          -- All cycles.
)
