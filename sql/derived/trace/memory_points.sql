-- The NPU MEM process: the vendor's counters, then those of components and of the ops' allocator.
-- Grain: one row per point.
-- Key: none.
WITH
  -- Most components never hold memory, and would each be an empty lane.
  components AS (
    FROM {{ ref('sources.msprof.samples.component_memory') }}
    QUALIFY max(reserved_bytes) OVER (PARTITION BY capture_id, device_id, component_id) > 0
  )

SELECT
  capture_id,
  device_id,
  -- The counter's name.
  CASE WHEN is_whole_device THEN 'Device/' ELSE 'APP/' END
    || unnest(['DDR', 'HBM', 'Memory']) AS name,
  at_ns,
  -- The value.
  unnest([ddr_bytes, hbm_bytes, ddr_bytes::DOUBLE + hbm_bytes]) AS size_bytes
FROM {{ ref('sources.msprof.samples.memory_use') }}
UNION ALL
SELECT
  capture_id, device_id, 'Component/' || coalesce(component, component_id::VARCHAR), at_ns,
  reserved_bytes
FROM components
UNION ALL
SELECT
  capture_id, device_id, unnest(['Ops/Allocated', 'Ops/Reserved']), at_ns,
  unnest([allocated_bytes, reserved_bytes])
FROM {{ ref('sources.msprof.memory.memory_events') }} AS event
SEMI JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
