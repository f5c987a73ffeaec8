-- What a capture recorded, where its rows alone do not show it. A rule asks for these, and for
-- those that `derived.totals.devices` adds.
-- Grain: one row per capture or device, and capability.
-- Key: capture_id, device_id, capability.
CREATE TABLE capabilities (
  capture_id BIGINT, -- The capture.
  device_id INTEGER, -- The device; NULL for all of them.
  -- `timeline`, `calls`, `framework`, `frequency`, `pipes`, `gpu` or `simulated`. Or what its files
  -- cannot show, whatever was recorded: `lacks_kernels`, `lacks_collectives`, `lacks_copies`,
  -- `lacks_host`, `lacks_op_table`, `lacks_raw_data` or `lacks_dump`. Each can have
  -- `special_advice.csv`.
  capability VARCHAR
)
