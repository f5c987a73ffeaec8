-- The time of each step by its cause, as a mean over the devices. Steps are pooled so that there
-- are at most {{ most }} bars, and the slowest of each pool is kept.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  totals AS (
    SELECT
      device_key, step_key, step_id,
      {% for cause in this.CAUSES %}
      coalesce(sum(duration_ns) FILTER (cause = '{{ cause }}'), 0) AS {{ cause }}_ns,
      {% endfor %}
      sum(duration_ns)::BIGINT AS whole_ns
    FROM {{ ref('v1.answers.time_by_cause') }}
    WHERE {{ this.has_device() }} AND step_key IS NOT NULL
    GROUP BY ALL
  ),

  steps AS (
    SELECT *, row_number() OVER (PARTITION BY device_key ORDER BY start_ns, step_id) - 1 AS position
    FROM totals
    JOIN (SELECT step_key, start_ns FROM {{ ref('v1.device.steps') }}) AS step USING (step_key)
  )

SELECT
  position // (SELECT max(position) // {{ most }} + 1 FROM steps) AS pool,
  min(position) + 1 AS first_position,
  max(position) + 1 AS last_position,
  min(step_id) AS first_step_id,
  max(step_id) AS last_step_id,
  {% for cause in this.CAUSES %}
  round(avg({{ cause }}_ns)) AS {{ cause }}_ns,
  {% endfor %}
  max(whole_ns) AS slowest_ns
FROM steps
GROUP BY pool
ORDER BY pool
