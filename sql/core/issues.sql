-- What was lost, doubtful or passed over.
-- Grain: one row per issue.
-- Key: none.
CREATE TABLE issues (
  -- The capture.
  capture_id BIGINT,
  -- `data_loss`, `warning` or `info`.
  severity VARCHAR,
  -- The kind of issue.
  code VARCHAR,
  -- The file or folder within the capture.
  path VARCHAR,
  -- Where in that file the trouble begins.
  byte_offset BIGINT,
  -- How many records it touches.
  record_count BIGINT,
  -- What happened, in words.
  message VARCHAR
)
