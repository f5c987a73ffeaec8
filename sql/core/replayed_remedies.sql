-- What it would gain to mend a finding throughout its job.
-- Grain: one row per device, rule and op.
-- Key: capture_id, device_id, rule, op.
-- Scope: run.
CREATE TABLE replayed_remedies (
  capture_id BIGINT, -- The capture.
  device_id INTEGER, -- The device's number on its host.
  rule VARCHAR,      -- The rule.
  op VARCHAR,        -- Its subject; NULL if the change is the same for any.
  changes VARCHAR,   -- What was replayed, as `whatif --scale` takes it.
  step_ns DOUBLE,    -- The job's mean step.
  gain_ns DOUBLE,    -- How much shorter it would be.
  saved_ns DOUBLE    -- How much less work this device, or its host, would have in a step.
)
