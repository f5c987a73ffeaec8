-- PyTorch's allocations.
-- Into: core.allocations.
-- Storage: view.
-- Needs: sources.torch_npu.memory.allocations.
SELECT
  capture_id, event_index AS allocation_index, allocator, device_id, NULL AS op_name, thread_id,
  request_thread_id, requested_ns, lower(hex(address)) AS address, size_bytes, at_ns AS start_ns,
  coalesce(free_ns, reusable_ns) - at_ns AS duration_ns, allocated_bytes, reserved_bytes,
  release_allocated_bytes, release_reserved_bytes
FROM {{ ref('sources.torch_npu.memory.allocations') }}
