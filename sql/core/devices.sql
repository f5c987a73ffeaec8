-- The devices that were profiled.
-- Grain: one row per device of a capture.
-- Key: capture_id, device_id.
CREATE TABLE devices (
  -- The capture.
  capture_id BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- Its rank, if that was recorded.
  rank INTEGER,
  -- The chip's product name.
  chip VARCHAR,
  -- Its cube cores.
  cube_core_count INTEGER,
  -- Its vector cores.
  vector_core_count INTEGER,
  -- The rated frequency of the cores.
  rated_mhz DOUBLE,
  -- The group of counters that was collected.
  metric_group VARCHAR,
  -- Since when its frequency or a voltage is known.
  first_reading_ns BIGINT,
  -- When collection ended on it.
  end_ns BIGINT,
  -- Whether its trace has an Overlap Analysis even if it ran no op.
  has_overlap_without_ops BOOLEAN
)
