-- The settings that each launch's numbers rest on.
-- Grain: one row per launch and setting that bears on it.
-- Key: capture_id, launch_number, setting.
CREATE TABLE launch_assumptions (
  -- The capture.
  capture_id BIGINT,
  -- The launch.
  launch_number INTEGER,
  -- A setting of `data/settings.csv`.
  setting VARCHAR,
  -- Its value.
  value VARCHAR,
  -- Where that came from: `option`, `dump`, `vendor_files`, `chip` or `default`.
  source VARCHAR,
  -- The evidence, in words.
  reason VARCHAR,
  -- Whether it is a guess that deserves a warning.
  is_doubtful BOOLEAN
)
