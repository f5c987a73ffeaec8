-- Python's garbage collections.
-- Grain: one row per collection.
-- Key: capture_id, collection_index.
CREATE TABLE garbage_collections (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it in its capture.
  collection_index BIGINT,
  -- When it began.
  start_ns BIGINT,
  -- When it ended.
  end_ns BIGINT
)
