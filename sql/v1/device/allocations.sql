-- Blocks of device memory that PyTorch or the graph engine allocated for ops. A block that was not
-- released during the capture has no end, and one allocated before it has no row.
-- Grain: one row per allocation.
-- Key: allocation_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  allocations AS (
    SELECT
      allocation.* REPLACE (coalesce(allocation.op_name, names.text) AS op_name),
      CASE allocator
        WHEN 'graph_engine' THEN {{ columns.key('allocation', 'allocation', 'allocation_index') }}
        ELSE {{ columns.key('torch_block', 'allocation', 'allocation_index') }}
      END AS allocation_key,
      owner.range_index
    FROM {{ ref('core.allocations') }} AS allocation
    LEFT JOIN {{ ref('derived.framework.allocation_ranges') }} AS owner
      ON allocation.capture_id = owner.capture_id
      AND CASE WHEN allocation.requested_ns IS NOT NULL THEN allocation.allocation_index END
        = owner.allocation_index
    LEFT JOIN {{ ref('core.texts') }} AS names
      ON allocation.capture_id = names.capture_id AND owner.operator_id = names.text_id
  ),

  peaks AS (
    SELECT
      capture_id, device_id, allocator,
      first(start_ns ORDER BY allocated_bytes DESC NULLS LAST, start_ns) AS peak_ns
    FROM allocations
    GROUP BY ALL
  )

SELECT
  {{ columns.capture_id('allocation') }},
  -- Identifies the allocation.
  allocation.allocation_key,
  {{ columns.device('allocation') }},
  -- The op that it was allocated for.
  allocation.op_name AS name,
  -- `graph_engine`, or PyTorch's `caching` or `workspace`. Each has totals of its own.
  allocation.allocator,
  -- The innermost PyTorch range that asked for it; joins `torch_ops`.
  {{ columns.key('torch_op', 'allocation', 'range_index') }} AS torch_op_key,
  -- The size of the block.
  allocation.size_bytes,
  -- Where the block begins, in hexadecimal.
  '0x' || allocation.address AS address,
  -- The host thread that allocated it.
  allocation.thread_id,
  {{ columns.times('allocation.start_ns', 'allocation.duration_ns', 'host.start_ns') }},
  -- All that the allocator had handed out, with this block.
  allocation.allocated_bytes AS total_allocated_bytes,
  -- All that the allocator held then, handed out or not.
  allocation.reserved_bytes AS total_reserved_bytes,
  -- All that the allocator had handed out after the release.
  allocation.release_allocated_bytes AS release_total_allocated_bytes,
  -- All that the allocator held after the release.
  allocation.release_reserved_bytes AS release_total_reserved_bytes,
  -- Whether it was held when its allocator had first handed out the most on its device.
  allocation.start_ns <= peak_ns
    AND coalesce(allocation.start_ns + allocation.duration_ns > peak_ns, true) AS is_held_at_peak
FROM allocations AS allocation
JOIN peaks USING (capture_id, device_id, allocator)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
