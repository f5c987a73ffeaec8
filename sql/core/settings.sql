-- What is kept of the documents in which the framework's profiler describes a capture.
-- Grain: one row per capture that has any.
-- Key: capture_id.
CREATE TABLE settings (
  capture_id BIGINT, -- The capture.
  info VARCHAR,      -- Its options, versions and rank, as a JSON object.
  metadata VARCHAR   -- Its parallel groups and sizes, as a JSON object.
)
