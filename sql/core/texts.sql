-- The texts of the framework's rows, each once. Text 0 is the empty one.
-- Grain: one row per text.
-- Key: capture_id, text_id.
CREATE TABLE texts (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  text_id INTEGER,
  -- The text.
  text VARCHAR,
  -- Whether it was decoded without a fault.
  is_utf8 BOOLEAN
)
