-- Blocks of device memory that PyTorch or the graph engine allocated for ops. A block that was not
-- released during the capture has no end, and one allocated before it has no row.
-- Grain: one row per allocation.
-- Key: allocation_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/torch.sql' as torch %}
WITH
  blocks AS (
    SELECT
      * REPLACE (lower(hex(address)) AS address, thread_id::BIGINT AS thread_id),
      {{ columns.key('allocation', 'block', 'event_index') }} AS allocation_key,
      'graph_engine' AS allocator
    FROM {{ ref('sources.msprof.memory.allocations') }} AS block
    UNION ALL BY NAME
    SELECT
      block.* REPLACE (lower(hex(address)) AS address),
      {{ columns.key('torch_block', 'block', 'event_index') }} AS allocation_key,
      name.text AS op_name,
      coalesce(free_ns, reusable_ns) - at_ns AS duration_ns
    FROM {{ ref('sources.torch_npu.memory.blocks') }} AS block
    {{ torch.join_text('name', 'block', 'operator_id') | indent(4) }}
  ),

  peaks AS (
    SELECT
      capture_id, device_id, allocator,
      first(at_ns ORDER BY allocated_bytes DESC NULLS LAST, at_ns) AS peak_ns
    FROM blocks
    GROUP BY ALL
  )

SELECT
  {{ columns.capture_id('block') }},
  -- Identifies the allocation.
  block.allocation_key,
  {{ columns.device('block') }},
  -- The op that it was allocated for.
  block.op_name AS name,
  -- `graph_engine`, or PyTorch's `caching` or `workspace`. Each has totals of its own.
  block.allocator,
  -- The innermost PyTorch range that asked for it; joins `torch_ops`.
  {{ columns.key('torch_op', 'block', 'range_index') }} AS torch_op_key,
  -- The size of the block.
  block.size_bytes,
  -- Where the block begins, in hexadecimal.
  '0x' || block.address AS address,
  -- The host thread that allocated it.
  block.thread_id,
  {{ columns.times('block.at_ns', 'block.duration_ns', 'host.start_ns') }},
  -- All that the allocator had handed out, with this block.
  block.allocated_bytes AS total_allocated_bytes,
  -- All that the allocator held then, handed out or not.
  block.reserved_bytes AS total_reserved_bytes,
  -- All that the allocator had handed out after the release.
  block.release_allocated_bytes AS release_total_allocated_bytes,
  -- All that the allocator held after the release.
  block.release_reserved_bytes AS release_total_reserved_bytes,
  -- Whether it was held when its allocator had first handed out the most on its device.
  block.at_ns <= peak_ns AND coalesce(block.at_ns + block.duration_ns > peak_ns, true)
    AS is_held_at_peak
FROM blocks AS block
JOIN peaks USING (capture_id, device_id, allocator)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
