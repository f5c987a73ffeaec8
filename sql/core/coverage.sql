-- How much of each device's work could be tied to the records that explain it.
-- Grain: one row per device and measure.
-- Key: capture_id, device_id, measure.
CREATE TABLE coverage (
  capture_id BIGINT,  -- The capture.
  device_id INTEGER,  -- The device's number on its host.
  measure VARCHAR,    -- What was looked for, such as `tasks_with_launch`.
  found_count BIGINT, -- How many have it.
  total_count BIGINT  -- How many should or could have it.
)
