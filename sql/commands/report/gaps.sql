-- The longest times in which a device did nothing.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  {{ this.worker() }} AS device,
  duration_ns, offset_ns, cause, previous_name, next_name,
  coalesce(host_call, host_range) AS host
FROM {{ ref('v1.answers.idle_gaps') }}
{{ this.join_workers() }}
WHERE {{ this.owns() }}
ORDER BY duration_ns DESC, start_ns, device_key
LIMIT {{ top }}
