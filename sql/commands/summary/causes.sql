-- The time of each device by its cause.
{% import 'commands/macros/job.sql' as this with context %}
SELECT
  {{ this.worker('workers', 'device_id') }} AS device,
  {% for cause in this.CAUSES %}
  coalesce(sum(duration_ns) FILTER (cause = '{{ cause }}'), 0)::BIGINT AS {{ cause }}_ns,
  {% endfor %}
  sum(duration_ns)::BIGINT AS whole_ns
FROM {{ ref('v1.answers.time_by_cause') }}
LEFT JOIN {{ this.workers() }} AS workers USING (capture_id, device_key)
WHERE {{ this.has_device() }}
GROUP BY worker_id, worker, rank, device_id
ORDER BY min(replica_number), rank, device_id, worker
