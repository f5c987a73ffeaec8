-- Pieces of device memory that were allocated during the capture.
-- Grain: one row per allocation.
-- Key: capture_id, allocator, allocation_index.
CREATE TABLE allocations (
  -- The capture.
  capture_id BIGINT,
  -- Identifies it among the framework's allocations, or the graph engine's.
  allocation_index BIGINT,
  -- `graph_engine`, or the framework's `caching` or `workspace`.
  allocator VARCHAR,
  -- The device's number on its host.
  device_id INTEGER,
  -- The op that it was allocated for, if the allocator said so.
  op_name VARCHAR,
  -- The thread that allocated it.
  thread_id BIGINT,
  -- The framework's thread that asked for it.
  request_thread_id BIGINT,
  -- When that asked.
  requested_ns BIGINT,
  -- Where it begins, in hexadecimal.
  address VARCHAR,
  -- Its size.
  size_bytes BIGINT,
  -- When it was allocated.
  start_ns BIGINT,
  -- Until its release.
  duration_ns BIGINT,
  -- All that the allocator had handed out, with it.
  allocated_bytes BIGINT,
  -- All that the allocator held then.
  reserved_bytes BIGINT,
  -- All that the allocator had handed out after the release.
  release_allocated_bytes BIGINT,
  -- All that the allocator held then.
  release_reserved_bytes BIGINT
)
