-- Where the time of each device went, from its first work to its last.
{% import 'analysis/run.sql' as this %}
SELECT
  {{ this.worker() }} AS device,
  count(step_key) AS step_count,
  median(duration_ns) FILTER (step_key IS NOT NULL) AS median_step_ns,
  sum(duration_ns)::BIGINT AS duration_ns,
  {% for part in this.PARTS %}
  sum({{ part }})::BIGINT AS {{ part }}{{ ',' if not loop.last }}
  {% endfor %}
FROM {{ ref('v1.time_breakdown') }}
WHERE run = {{ run | literal }}
GROUP BY device_key, rank, device_id
ORDER BY rank, device_id, min(start_ns)
