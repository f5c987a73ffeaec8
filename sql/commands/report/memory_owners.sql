-- Who held the memory when an allocator had handed out the most, on the device where that was most.
-- What was allocated before the capture has no owner.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  held AS MATERIALIZED (
    SELECT
      capture_id, device_key, device_id, name, size_bytes,
      max(total_allocated_bytes) OVER same_allocator AS peak_bytes,
      max(offset_ns) OVER same_allocator AS peak_offset_ns
    FROM {{ ref('v1.device.allocations') }}
    WHERE {{ this.has_device() }} AND is_held_at_peak AND total_allocated_bytes IS NOT NULL
    WINDOW same_allocator AS (PARTITION BY device_key, allocator)
  ),

  fullest AS (
    FROM held QUALIFY dense_rank() OVER (ORDER BY peak_bytes DESC, device_key, peak_offset_ns) = 1
  )

SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  name,
  count(*) AS block_count,
  sum(size_bytes)::BIGINT AS size_bytes,
  peak_bytes,
  peak_offset_ns,
  (peak_bytes - sum(sum(size_bytes)) OVER ())::BIGINT AS earlier_bytes
FROM fullest
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
GROUP BY worker, device_id, name, peak_bytes, peak_offset_ns
ORDER BY sum(size_bytes) DESC, name
LIMIT {{ top }}
