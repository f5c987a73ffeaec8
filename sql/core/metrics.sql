-- What the hardware counted while a kernel ran.
-- Grain: one row per metric of a task on one kind of core.
-- Key: capture_id, task_index, core, metric.
CREATE TABLE metrics (
  -- The capture.
  capture_id BIGINT,
  -- The task.
  task_index BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- The task's row in `task_kinds`.
  task_kind_id INTEGER,
  -- `cube`, `vector` or `core`; `all` for the L2 cache.
  core VARCHAR,
  -- The metric's name.
  metric VARCHAR,
  -- Its value.
  value DOUBLE,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
  unit VARCHAR
)
