-- How full the queues were that feed a device its input.
-- Grain: one row per reading.
-- Key: capture_id, reading_index.
CREATE TABLE queue_readings (
  capture_id BIGINT,    -- The capture.
  reading_index BIGINT, -- Identifies it in its capture.
  device_id INTEGER,    -- The device's number on its host.
  is_wait BOOLEAN,      -- Whether an op waited for the queue. Otherwise it is a pipeline's buffer.
  name VARCHAR,         -- The wait, or the iterator that has the buffer.
  action VARCHAR,       -- What was done to the buffer.
  at_ns BIGINT,         -- When it was taken, which for a wait is its end.
  item_count BIGINT,    -- Items in the queue.
  wait_ns BIGINT,       -- How long the op waited.
  own_start_us BIGINT   -- When the wait began, on the AI CPU's own clock.
)
