-- Where the time of each device went, from its first work to its last in each of its captures.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  count(step_key) AS step_count,
  median(step_ns) AS median_step_ns,
  sum(duration_ns)::BIGINT AS duration_ns,
  {% for part in this.PARTS %}
  sum({{ part }})::BIGINT AS {{ part }}{{ ',' if not loop.last }}
  {% endfor %}
FROM {{ ref('v1.answers.time_breakdown') }}
LEFT JOIN (SELECT step_key, duration_ns AS step_ns FROM {{ ref('v1.device.steps') }})
  USING (step_key)
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_id)
WHERE {{ this.owns() }}
GROUP BY worker_id, worker, rank, device_id
ORDER BY min(replica_number), rank, device_id, min(start_ns)
