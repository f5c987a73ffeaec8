-- The devices that were profiled.
-- Grain: one row per device of a capture.
-- Key: capture_id, device_id.
CREATE TABLE devices (
  capture_id BIGINT,         -- The capture.
  device_id INTEGER,         -- The device's number on its host.
  rank INTEGER,              -- Its rank, if that was recorded.
  chip VARCHAR,              -- The chip's product name.
  cube_core_count INTEGER,   -- Its cube cores.
  vector_core_count INTEGER, -- Its vector cores.
  rated_mhz DOUBLE,          -- The rated frequency of the cores.
  metric_group VARCHAR,      -- The group of counters that was collected.
  first_reading_ns BIGINT,   -- Since when its frequency or a voltage is known.
  end_ns BIGINT,             -- When collection ended on it.
  -- Whether its Overlap Analysis begins and ends with an op, as in an older release's trace.
  has_overlap_within_ops BOOLEAN,
  -- Whether its trace has an Overlap Analysis even if it ran no op.
  has_overlap_without_ops BOOLEAN DEFAULT false
)
