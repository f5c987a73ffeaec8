-- How often a core was seen at each instruction, and why.
-- Grain: one row per launch, core, address and reason.
-- Key: capture_id, launch_number, core_name, address, reason.
CREATE TABLE pc_samples (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  core_name VARCHAR,     -- The core, such as `core0.veccore1`; NULL for all together.
  address BIGINT,        -- The instruction; NULL if the kernel's own address is not known.
  reason VARCHAR,        -- A reason of `data/sample_reasons.csv`.
  sample_count BIGINT    -- The samples.
)
