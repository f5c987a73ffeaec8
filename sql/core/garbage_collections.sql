-- Python's garbage collections.
-- Grain: one row per collection.
-- Key: capture_id, collection_index.
CREATE TABLE garbage_collections (
  capture_id BIGINT,       -- The capture.
  collection_index BIGINT, -- Identifies it in its capture.
  start_ns BIGINT,         -- When it began.
  end_ns BIGINT            -- When it ended.
)
