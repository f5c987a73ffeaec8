-- The blocks of device memory that PyTorch or GE allocated for operators. `start_ns` is the time of
-- the allocation, and `end_ns` is the time of the release. If a block was not released during the
-- capture, its end and its duration are NULL. A block that was allocated before the capture has no
-- row.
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
  -- The operator that the block was allocated for.
  allocation.op_name AS name,
  -- The allocator: `graph_engine` for GE, or PyTorch's `caching` or `workspace` allocator. Each
  -- allocator has its own totals.
  allocation.allocator,
  -- The innermost PyTorch range that requested the block; joins `torch_ops`.
  {{ columns.key('torch_op', 'allocation', 'range_index') }} AS torch_op_key,
  -- The size of the memory block.
  allocation.size_bytes,
  -- The start address of the block, in hexadecimal.
  '0x' || allocation.address AS address,
  -- The host thread that allocated the block.
  allocation.thread_id,
  {{ columns.times('allocation.start_ns', 'allocation.duration_ns', 'host.start_ns') }},
  -- The total memory that the allocator had allocated after this allocation, including this block.
  allocation.allocated_bytes AS total_allocated_bytes,
  -- The total memory that the allocator had reserved at the time of this allocation, whether
  -- allocated or not.
  allocation.reserved_bytes AS total_reserved_bytes,
  -- The total memory that the allocator had allocated after the release of this block.
  allocation.release_allocated_bytes AS release_total_allocated_bytes,
  -- The total memory that the allocator had reserved after the release of this block.
  allocation.release_reserved_bytes AS release_total_reserved_bytes,
  -- Whether the block was still allocated at the memory peak. The peak is the first time that
  -- `total_allocated_bytes` reached its maximum for this allocator and device.
  allocation.start_ns <= peak_ns
    AND coalesce(allocation.start_ns + allocation.duration_ns > peak_ns, true) AS is_held_at_peak
FROM allocations AS allocation
JOIN peaks USING (capture_id, device_id, allocator)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
