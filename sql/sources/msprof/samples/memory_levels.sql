-- Every series of memory use. Of several values at one instant, the last counts.
-- Grain: one row per value of a series.
-- Key: capture_id, device_id, series, component, at_ns.
WITH
  levels AS (
    SELECT
      capture_id, device_id, at_ns, stream_offset AS position, NULL::VARCHAR AS component,
      CASE WHEN is_whole_device THEN 'device' ELSE 'process' END
        || unnest(['_ddr_memory', '_hbm_memory']) AS series,
      unnest([ddr_bytes, hbm_bytes]) AS size_bytes
    FROM {{ ref('sources.msprof.samples.memory_use') }}
    UNION ALL
    SELECT
      capture_id, device_id, at_ns, stream_offset, coalesce(component, component_id::VARCHAR),
      'component_memory', reserved_bytes
    FROM {{ ref('sources.msprof.samples.component_memory') }}
    UNION ALL
    SELECT
      capture_id, device_id, at_ns, event_index, NULL,
      unnest(['op_allocated_memory', 'op_reserved_memory']),
      unnest([allocated_bytes, reserved_bytes])
    FROM {{ ref('sources.msprof.memory.memory_events') }}
    UNION ALL
    SELECT
      capture_id, device_id, at_ns, event_index, allocator,
      unnest(['torch_allocated_memory', 'torch_reserved_memory']),
      unnest([allocated_bytes, reserved_bytes])
    FROM {{ ref('sources.torch_npu.memory.allocator_events') }}
  )

SELECT
  capture_id,
  device_id,
  -- What was measured.
  series,
  component,
  at_ns,
  -- The value.
  arg_max_null(size_bytes, position) AS size_bytes
FROM levels
GROUP BY ALL
