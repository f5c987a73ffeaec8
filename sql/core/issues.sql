-- What was lost, doubtful or passed over.
-- Grain: one row per issue.
-- Key: none.
CREATE TABLE issues (
  capture_id BIGINT,   -- The capture.
  severity VARCHAR,    -- `data_loss`, `warning` or `info`.
  code VARCHAR,        -- The kind of issue.
  path VARCHAR,        -- The file or folder within the capture.
  byte_offset BIGINT,  -- Where in that file the trouble begins.
  record_count BIGINT, -- How many records it touches.
  message VARCHAR      -- What happened, in words.
)
