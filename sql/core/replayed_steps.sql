-- The steps whose critical path was found, on each device.
-- Grain: one row per step and device.
-- Key: capture_id, device_id, path_id.
-- Scope: run.
CREATE TABLE replayed_steps (
  capture_id BIGINT,  -- The capture.
  device_id INTEGER,  -- The device's number on its host.
  step_index BIGINT,  -- Its row in `derived.steps.steps`; NULL if the job has no steps.
  path_id BIGINT,     -- Identifies its path, which the devices share.
  is_timed BOOLEAN,   -- Whether it was longest on this device, so that the path ends here.
  end_ns BIGINT,      -- When it ended.
  step_ns BIGINT,     -- Since the step before ended, or else since it began.
  replayed_ns BIGINT, -- The same in a replay that leaves out the unexplained waiting.
  weight DOUBLE       -- Its share in the device's mean step.
)
