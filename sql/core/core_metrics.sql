-- What each core counted over a whole capture, where the counters were sampled.
-- Grain: one row per metric of a core.
-- Key: capture_id, device_id, core, core_id, metric.
CREATE TABLE core_metrics (
  capture_id BIGINT, -- The capture.
  device_id INTEGER, -- The device's number on its host.
  core VARCHAR,      -- `cube` or `vector`; `core` on a chip whose AI Cores do both.
  core_id INTEGER,   -- The core's number.
  metric VARCHAR,    -- The metric's name, as in `metrics`.
  value DOUBLE,      -- Its value.
  unit VARCHAR       -- `cycles`, `ratio`, `count`, `bytes` or `GiB/s`.
)
