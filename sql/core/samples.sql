-- Values over time.
-- Grain: one row per sample.
-- Key: none.
CREATE TABLE samples (
  -- The capture.
  capture_id BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- A row of data/series.csv, which gives the unit.
  series VARCHAR,
  -- The part of the device or of the software that it is of.
  component VARCHAR,
  -- When it was taken, which for a rate is the end of its interval.
  at_ns BIGINT,
  -- The time that a rate is the mean of.
  interval_ns BIGINT,
  -- Of a series' samples at one instant, the highest is the last.
  position BIGINT,
  -- The value.
  value DOUBLE
)
