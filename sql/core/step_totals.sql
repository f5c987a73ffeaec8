-- Where the time of each step went, as the profiler added it up. It stands in for missing work.
-- Grain: one row per device and step, and one for a device's time outside steps.
-- Key: capture_id, device_id, step_id.
CREATE TABLE step_totals (
  capture_id BIGINT,    -- The capture.
  device_id INTEGER,    -- The device's number on its host.
  step_id BIGINT,       -- The step's number.
  compute_ns BIGINT,    -- A kernel ran, and no communication op.
  overlapped_ns BIGINT, -- Both ran.
  exposed_ns BIGINT,    -- A communication op ran, and no kernel.
  free_ns BIGINT,       -- Neither ran, though a copy may have.
  stage_ns BIGINT,      -- From the first start to the last end, less the bubble.
  bubble_ns BIGINT,     -- A receive ran.
  preparing_ns BIGINT   -- From the step's start on the host to the device's first work.
)
