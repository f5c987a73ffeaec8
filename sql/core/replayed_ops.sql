-- What each op took in the replayed steps, without waiting for other ranks.
-- Grain: one row per path, device, cause and op.
-- Key: path_id, capture_id, device_id, cause, op.
-- Scope: run.
CREATE TABLE replayed_ops (
  capture_id BIGINT,      -- The capture.
  device_id INTEGER,      -- The device's number on its host.
  path_id BIGINT,         -- Its rows in `replayed_steps`.
  cause VARCHAR,          -- A row of data/path_causes.csv.
  op VARCHAR,             -- The op.
  execution_count BIGINT, -- How often it ran.
  total_ns BIGINT         -- The sum of its times.
)
