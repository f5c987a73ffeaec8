-- PyTorch's allocations. Each ends with the next event of its address, if that is a release.
-- Into: core.allocations.
WITH
  followed AS (
    SELECT
      *,
      lead(size_bytes) OVER same_address < 0 AND address IS NOT NULL AS is_released,
      {% for column in ('start_ns', 'allocated_bytes', 'reserved_bytes') %}
      lead({{ column }}) OVER same_address AS next_{{ column }},
      {% endfor %}
    FROM {{ ref('sources.kineto.memory_events') }}
    WINDOW same_address AS (
      PARTITION BY capture_id, device_id, address ORDER BY start_ns, event_index
    )
  )

SELECT
  capture_id, device_id, thread_id, size_bytes, start_ns, allocated_bytes, reserved_bytes,
  event_index AS allocation_index,
  'caching' AS allocator,
  thread_id AS request_thread_id,
  start_ns AS requested_ns,
  lower(hex(address)) AS address,
  CASE WHEN is_released THEN next_start_ns - start_ns END AS duration_ns,
  CASE WHEN is_released THEN next_allocated_bytes END AS release_allocated_bytes,
  CASE WHEN is_released THEN next_reserved_bytes END AS release_reserved_bytes
FROM followed
WHERE size_bytes > 0
