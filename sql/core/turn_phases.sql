-- The phases of the turns in which fused ops compute and communicate.
-- Grain: one row per phase of a turn.
-- Key: capture_id, phase_index.
CREATE TABLE turn_phases (
  capture_id BIGINT,  -- The capture.
  phase_index BIGINT, -- Identifies it in its capture.
  device_id INTEGER,  -- The device's number on its host.
  stream_id INTEGER,  -- The stream of the task that it is a part of.
  task_id BIGINT,     -- That task's number.
  turn INTEGER,       -- The turn's number.
  phase VARCHAR,      -- A row of data/turn_phases.csv.
  start_ns BIGINT,    -- When it began.
  duration_ns BIGINT, -- How long it lasted.
  size_bytes BIGINT   -- The turn's data.
)
