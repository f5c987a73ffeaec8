-- Where the time of each step went, as a mean over the devices. Steps are pooled so that there
-- are at most {{ most }} bars, and the slowest of each pool is kept.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  steps AS (
    SELECT *, row_number() OVER (PARTITION BY device_key ORDER BY start_ns, step_id) - 1 AS position
    FROM {{ ref('v1.answers.time_breakdown') }}
    WHERE {{ this.owns() }} AND step_key IS NOT NULL AND duration_ns IS NOT NULL
  )

SELECT
  position // (SELECT max(position) // {{ most }} + 1 FROM steps) AS pool,
  min(position) + 1 AS first_position,
  max(position) + 1 AS last_position,
  min(step_id) AS first_step_id,
  max(step_id) AS last_step_id,
  {% for part in this.PARTS %}
  round(avg(coalesce({{ part }}, 0))) AS {{ part }},
  {% endfor %}
  max(duration_ns) AS slowest_ns
FROM steps
GROUP BY pool
ORDER BY pool
