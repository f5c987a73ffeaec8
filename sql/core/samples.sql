-- Values over time.
-- Grain: one row per sample.
-- Key: none.
CREATE TABLE samples (
  capture_id BIGINT,  -- The capture.
  device_id INTEGER,  -- The device's number on its host; NULL for a series of the host.
  series VARCHAR,     -- A row of data/series.csv, which gives the unit.
  component VARCHAR,  -- The part of the device or of the software that it is of.
  at_ns BIGINT,       -- When it was taken, which for a rate is the end of its interval.
  interval_ns BIGINT, -- The time that a rate is the mean of, if known. Other shapes ignore it.
  position BIGINT,    -- Of a series' samples at one instant, the highest is the last.
  value DOUBLE        -- The value.
)
