-- What the hardware counted while a kernel ran.
-- Grain: one row per metric of a task on one kind of core.
-- Key: capture_id, task_index, core, metric.
CREATE TABLE metrics (
  capture_id BIGINT,    -- The capture.
  task_index BIGINT,    -- The task.
  device_id INTEGER,    -- The device's number on its host.
  task_kind_id INTEGER, -- The task's row in `task_kinds`.
  core VARCHAR,         -- `cube`, `vector` or `core`; `all` for the L2 cache, TLB and page faults.
  metric VARCHAR,       -- The metric's name.
  value DOUBLE,         -- Its value.
  unit VARCHAR          -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
)
