-- The texts of the framework's rows, each once. Text 0 is the empty one.
-- Grain: one row per text.
-- Key: capture_id, text_id.
CREATE TABLE texts (
  capture_id BIGINT, -- The capture.
  text_id INTEGER,   -- Identifies it in its capture.
  text VARCHAR,      -- The text.
  is_utf8 BOOLEAN    -- Whether it was decoded without a fault.
)
