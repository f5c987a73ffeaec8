-- The memory that each software component holds.
-- Into: core.samples.
-- Needs: raw.npu_module_mem.
SELECT
  capture_id, device_id, 'component_memory' AS series,
  coalesce(component, component_id::VARCHAR) AS component, at_ns, stream_offset AS position,
  reserved_bytes AS value
FROM {{ ref('sources.msprof.samples.component_memory') }}
