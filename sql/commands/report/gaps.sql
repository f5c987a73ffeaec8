-- The longest times in which a device did nothing.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  duration_ns, offset_ns, cause, previous_name, next_name,
  coalesce(host_call, host_range) AS host
FROM {{ ref('v1.answers.idle_gaps') }}
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
WHERE {{ this.has_device() }}
ORDER BY duration_ns DESC, start_ns, device_key
LIMIT {{ top }}
