-- The graph engine's totals after each allocation and release.
-- Into: core.samples.
-- Needs: raw.task_memory_info.
SELECT
  capture_id, device_id, at_ns, event_index AS position,
  unnest(['op_allocated_memory', 'op_reserved_memory']) AS series,
  unnest([allocated_bytes, reserved_bytes]) AS value
FROM {{ ref('sources.msprof.memory.memory_events') }}
