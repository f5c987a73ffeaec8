-- What PyTorch's allocator did with a GPU's memory. A release has a negative size.
-- Grain: one row per event.
-- Key: capture_id, event_index.
{% import 'sources/kineto/macros/events.sql' as events %}
{% set CUDA, HIP = 1, 6 %}
SELECT
  capture_id, row_index AS event_index, device_id::INTEGER AS device_id, thread_id, start_ns,
  address, size_bytes, allocated_bytes, reserved_bytes
FROM {{ ref('sources.kineto.events') }}
WHERE device_type IN ({{ CUDA }}, {{ HIP }})
  AND name = '[memory]'
  AND device_id BETWEEN 0 AND {{ events.MOST_DEVICES - 1 }}
