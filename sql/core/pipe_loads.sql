-- How busy each pipe was, over the counts that can be believed.
-- Grain: one row per kind of task on a device, or launch, and kind of core and pipe.
-- Key: capture_id, device_id, task_kind_id, launch_number, core, pipe.
CREATE TABLE pipe_loads (
  -- The capture.
  capture_id BIGINT,
  -- The device that ran the tasks.
  device_id INTEGER,
  -- Their row in `task_kinds`.
  task_kind_id INTEGER,
  -- Or else the row in `launches`.
  launch_number INTEGER,
  -- `cube`, `vector` or `core`.
  core VARCHAR,
  -- `cube`, `vec`, `scalar`, `mte1`, `mte2`, `mte3` or `fixpipe`.
  pipe VARCHAR,
  -- The cycles in which it was busy.
  busy_cycles DOUBLE,
  -- All cycles.
  cycles DOUBLE
)
