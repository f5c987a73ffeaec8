-- Where the time of each device went, from its first work to its last in each of its captures.
-- A device whose time is not known is left out, and copies that are not known count as idle.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  count(step_key) AS step_count,
  -- Without `start_ns` a step lacks some of its work, and only the profiler's total is whole.
  median(CASE WHEN start_ns IS NULL AND step_key IS NOT NULL THEN duration_ns ELSE step_ns END)
    AS median_step_ns,
  sum(duration_ns)::BIGINT AS duration_ns,
  {% for part in this.PARTS %}
  coalesce(sum({{ part }}), 0)::BIGINT AS {{ part }}{{ ',' if not loop.last }}
  {% endfor %}
FROM {{ ref('v1.answers.time_breakdown') }}
LEFT JOIN (SELECT step_key, duration_ns AS step_ns FROM {{ ref('v1.device.steps') }})
  USING (step_key)
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
WHERE {{ this.has_device() }} AND duration_ns IS NOT NULL
GROUP BY worker_id, worker, rank, device_id
ORDER BY min(replica_number), rank, device_id, min(start_ns), worker
