-- Blocks of device memory that the graph engine allocated for ops. A block that was not released
-- during the capture has no end.
-- Grain: one row per allocation.
-- Key: allocation_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('block') }},
  -- Identifies the allocation.
  {{ columns.key('allocation', 'block', 'event_index') }} AS allocation_key,
  {{ columns.device('block') }},
  -- The op that it was allocated for.
  block.op_name AS name,
  -- The size of the block.
  block.size_bytes,
  -- Where the block begins, in hexadecimal.
  '0x' || lower(hex(block.address)) AS address,
  -- The host thread that allocated it.
  block.thread_id::BIGINT AS thread_id,
  {{ columns.times('block.at_ns', 'block.duration_ns', 'host.start_ns') }},
  -- All that the allocator had handed out, with this block.
  block.allocated_bytes AS total_allocated_bytes,
  -- All that the allocator held then, handed out or not.
  block.reserved_bytes AS total_reserved_bytes,
  -- All that the allocator had handed out after the release.
  block.release_allocated_bytes AS release_total_allocated_bytes,
  -- All that the allocator held after the release.
  block.release_reserved_bytes AS release_total_reserved_bytes
FROM {{ ref('model.allocations') }} AS block
JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
