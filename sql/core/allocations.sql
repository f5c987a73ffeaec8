-- Pieces of device memory that were allocated during the capture.
-- Grain: one row per allocation.
-- Key: capture_id, allocator, allocation_index.
CREATE TABLE allocations (
  capture_id BIGINT,              -- The capture.
  -- Identifies it among the framework's allocations, or the graph engine's.
  allocation_index BIGINT,
  allocator VARCHAR,              -- `graph_engine`, or the framework's `caching` or `workspace`.
  device_id INTEGER,              -- The device's number on its host.
  op_name VARCHAR,                -- The op that it was allocated for, if the allocator said so.
  thread_id BIGINT,               -- The thread that allocated it.
  request_thread_id BIGINT,       -- The framework's thread that asked for it.
  requested_ns BIGINT,            -- When that asked.
  address VARCHAR,                -- Where it begins, in hexadecimal.
  size_bytes BIGINT,              -- Its size.
  start_ns BIGINT,                -- When it was allocated.
  duration_ns BIGINT,             -- Until its release.
  allocated_bytes BIGINT,         -- All that the allocator had handed out, with it.
  reserved_bytes BIGINT,          -- All that the allocator held then.
  release_allocated_bytes BIGINT, -- All that the allocator had handed out after the release.
  release_reserved_bytes BIGINT   -- All that the allocator held then.
)
