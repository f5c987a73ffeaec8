-- What PyTorch's allocators did with device memory. A record has the device's number among those
-- that the process sees. If one device is all that both CANN and the records know, CANN's number
-- for it is used.
-- Grain: one row per record of an NPU.
-- Key: capture_id, event_index.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% import 'sources/torch_npu/macros/torch.sql' as torch %}
{% set SMALLEST_RECORD = 64 %}
WITH
  on_one_device AS (
    SELECT capture_id
    FROM {{ ref('raw.torch_memory') }}
    WHERE device_type = {{ torch.NPU }}
    GROUP BY ALL
    HAVING min(device_index) = max(device_index)
  ),

  only_devices AS (
    SELECT capture_id, min(device_id) AS device_id
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    SEMI JOIN on_one_device USING (capture_id)
    GROUP BY ALL
    HAVING count(*) = 1
  )

SELECT
  capture_id,
  -- Grows with the record's position in its file.
  stream_offset // {{ SMALLEST_RECORD }} AS event_index,
  coalesce(device.device_id, record.device_index)::INTEGER AS device_id,
  record.device_index,
  record.thread_id,
  {{ ticks.to_ns('record.tick', 'profile') }} AS at_ns,
  -- The oldest layout has only the sign.
  coalesce(
    record.kind, CASE WHEN size_bytes > 0 THEN {{ torch.ALLOCATE }} ELSE {{ torch.FREE }} END
  ) AS kind,
  CASE record.component WHEN 1 THEN 'workspace' ELSE 'caching' END AS allocator,
  -- Whether PyTorch allocated the block, and was not only told of it.
  coalesce(record.allocator, 0) = 0 AS is_internal,
  record.address,
  record.size_bytes,
  record.allocated_bytes,
  record.reserved_bytes,
  record.active_bytes,
  record.stream
FROM {{ ref('raw.torch_memory') }} AS record
JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
LEFT JOIN only_devices AS device USING (capture_id)
WHERE record.device_type = {{ torch.NPU }}
  AND {{ torch.is_sound('record', 'profile', 'record.tick') }}
