-- The device memory that each software component holds.
-- Grain: one row per sample of a component.
-- Key: capture_id, stream_offset.
-- Needs: raw.npu_module_mem.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  timed AS (
    SELECT
      record.*,
      CASE
        WHEN {{ ticks.is_plausible('record.tick', 'host') }}
          THEN {{ ticks.to_ns('record.tick', 'host') }}
      END AS at_ns
    FROM {{ ref('raw.npu_module_mem') }} AS record
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  stream_offset,
  component_id,
  -- The component's name; NULL if its number is not known.
  known.component,
  -- When it was taken.
  at_ns,
  -- What the component holds; NULL if the driver's count went below zero.
  TRY_CAST(reserved_bytes AS BIGINT) AS reserved_bytes
FROM timed
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN {{ ref('data.components') }} AS known USING (component_id)
WHERE at_ns >= device.start_ns
