-- The settings that each launch's numbers rest on.
-- Grain: one row per launch and setting that bears on it.
-- Key: capture_id, launch_number, setting.
CREATE TABLE launch_assumptions (
  capture_id BIGINT,     -- The capture.
  launch_number INTEGER, -- The launch.
  setting VARCHAR,       -- A setting of `data/settings.csv`.
  value VARCHAR,         -- Its value.
  source VARCHAR, -- Where that came from: `option`, `dump`, `vendor_files`, `chip` or `default`.
  reason VARCHAR,        -- The evidence, in words.
  is_doubtful BOOLEAN    -- Whether it is a guess that deserves a warning.
)
