-- What a capture recorded, where its rows alone do not show it. A rule asks for these, and for
-- those that `derived.totals.devices` adds.
-- Grain: one row per capture or device, and capability.
-- Key: capture_id, device_id, capability.
CREATE TABLE capabilities (
  -- The capture.
  capture_id BIGINT,
  -- The device; NULL for all of them.
  device_id INTEGER,
  -- `timeline`, `calls`, `framework`, `frequency` or `pipes`.
  capability VARCHAR
)
