-- The graph engine's allocations and releases of device memory, with its totals after each.
-- Grain: one row per allocation or release.
-- Key: capture_id, event_index.
-- Needs: raw.task_memory_info.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set RECORD_BYTES, MOST_DEVICES = 256, 1000 %}
SELECT
  capture_id,
  -- The record's position among the capture's.
  stream_offset // {{ RECORD_BYTES }} AS event_index,
  device_id::INTEGER AS device_id,
  thread_id,
  -- When it happened.
  {{ ticks.to_ns('record.tick', 'host') }} AS at_ns,
  op_name_hash,
  address,
  size_bytes,
  TRY_CAST(allocated_bytes AS BIGINT) AS allocated_bytes,
  TRY_CAST(reserved_bytes AS BIGINT) AS reserved_bytes
FROM {{ ref('raw.task_memory_info') }} AS record
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
WHERE {{ ticks.is_plausible('record.tick', 'host') }} AND device_id < {{ MOST_DEVICES }}
