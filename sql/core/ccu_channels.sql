-- The delays of packets on the channels of a 950's collective units.
-- Grain: one row per reading of a channel.
-- Key: none.
CREATE TABLE ccu_channels (
  capture_id BIGINT,  -- The capture.
  device_id INTEGER,  -- The device's number on its host.
  die_id INTEGER,     -- The die of the unit.
  channel_id INTEGER, -- The channel's number in that unit.
  position BIGINT,    -- Its place among the die's readings.
  at_ns BIGINT,       -- When it was read.
  mean_ns DOUBLE,     -- The mean delay; NULL if nothing was sent.
  min_ns DOUBLE,      -- The shortest delay.
  max_ns DOUBLE       -- The longest delay.
)
