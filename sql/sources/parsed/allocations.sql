-- The allocations. Only the totals that were written with a block show that it is a workspace.
-- Into: core.allocations.
-- Needs: sources.parsed.merging.allocations.
WITH
  workspaces AS (
    SELECT DISTINCT capture_id, at_ns AS start_ns, true AS is_workspace
    FROM {{ ref('sources.parsed.merging.samples') }}
    WHERE component = 'workspace'
  )

SELECT
  capture_id, row_index AS allocation_index, device_id, name AS op_name, thread_id, address,
  size_bytes, start_ns, duration_ns, allocated_bytes, reserved_bytes, release_allocated_bytes,
  release_reserved_bytes,
  CASE
    WHEN is_of_engine THEN 'graph_engine'
    WHEN is_workspace THEN 'workspace'
    ELSE 'caching'
  END AS allocator
FROM {{ ref('sources.parsed.merging.allocations') }} AS block
LEFT JOIN workspaces USING (capture_id, start_ns)
