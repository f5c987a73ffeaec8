-- Where the time of each device went, from its first work to its last.
{% import 'analysis/run.sql' as this %}
SELECT
  {{ this.worker() }} AS device,
  count(step_key) AS step_count,
  median(step_ns) AS median_step_ns,
  sum(duration_ns)::BIGINT AS duration_ns,
  {% for part in this.PARTS %}
  sum({{ part }})::BIGINT AS {{ part }}{{ ',' if not loop.last }}
  {% endfor %}
FROM {{ ref('v1.time_breakdown') }}
LEFT JOIN (SELECT step_key, duration_ns AS step_ns FROM {{ ref('v1.steps') }}) USING (step_key)
WHERE run = {{ run | literal }}
GROUP BY device_key, rank, device_id
ORDER BY rank, device_id, min(start_ns)
