-- The graph engine's allocations.
-- Into: core.allocations.
-- Storage: view.
-- Needs: raw.task_memory_info.
SELECT
  capture_id, event_index AS allocation_index, 'graph_engine' AS allocator, device_id, op_name,
  thread_id, NULL AS request_thread_id, NULL AS requested_ns, lower(hex(address)) AS address,
  size_bytes, at_ns AS start_ns, duration_ns, allocated_bytes, reserved_bytes,
  release_allocated_bytes, release_reserved_bytes
FROM {{ ref('sources.msprof.memory.allocations') }}
