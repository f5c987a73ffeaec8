-- How much of each device's work could be tied to the records that explain it.
-- Grain: one row per device and measure.
-- Key: capture_id, device_id, measure.
CREATE TABLE coverage (
  -- The capture.
  capture_id BIGINT,
  -- The device's number on its host.
  device_id INTEGER,
  -- What was looked for, such as `tasks_with_launch`.
  measure VARCHAR,
  -- How many have it.
  found_count BIGINT,
  -- How many should or could have it.
  total_count BIGINT
)
