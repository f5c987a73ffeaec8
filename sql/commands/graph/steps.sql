-- Each device's steps, under numbers that the ranks of a job share. A step is timed from the end of
-- the one before, and the first from its start. A job without steps is taken as one.
-- Storage: temporary.
{% import 'commands/macros/choice.sql' as chosen %}
WITH
  marked AS MATERIALIZED (
    FROM {{ ref('commands.graph.aligned_steps') }}
  ),

  unmarked AS (
    FROM {{ ref('commands.graph.devices') }} AS device ANTI JOIN marked USING (job_id)
  ),

  extents AS (
    SELECT
      job_id, device_key, worker_key, repeat_number, origin_ns, task_count,
      min(start_ns) AS first_ns, max(start_ns + duration_ns) AS last_ns
    FROM {{ ref('derived.timeline.activity') }} AS activity
    JOIN unmarked USING (capture_id, device_id)
    WHERE is_in_window
    GROUP BY ALL
  ),

  wholes AS (
    SELECT
      job_id, device_key, worker_key, repeat_number, origin_ns, 1 AS place,
      greatest(first_ns, {{ chosen.from_ns(choice, 'origin_ns') }}) AS start_ns,
      least(last_ns, {{ chosen.until_ns(choice, 'origin_ns') }}) AS end_ns,
      ceil(task_count * ((end_ns - start_ns) / (last_ns - first_ns)))::BIGINT AS task_count
    FROM extents
    WHERE end_ns > start_ns
  ),

  timed AS (
    SELECT
      *,
      -- A number is left out between captures, since their steps do not follow each other.
      dense_rank() OVER (ORDER BY job_id, repeat_number, place)
        + dense_rank() OVER (ORDER BY job_id, repeat_number) AS step_number,
      max(end_ns) OVER earlier AS previous_end_ns
    FROM (FROM marked UNION ALL BY NAME FROM wholes)
    WINDOW earlier AS (
      PARTITION BY device_key ORDER BY place, start_ns
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
    QUALIFY row_number() OVER (PARTITION BY device_key, place ORDER BY start_ns) = 1
  )

SELECT
  job_id, device_key, worker_key, step_number, step_index, step_id, phase, start_ns, task_count,
  greatest(end_ns, previous_end_ns) AS end_ns,
  (lag(step_number) OVER (PARTITION BY device_key ORDER BY step_number) = step_number - 1) IS TRUE
    AS has_previous,
  greatest(end_ns, previous_end_ns) - CASE WHEN has_previous THEN previous_end_ns ELSE start_ns END
    AS step_ns,
  {{ chosen.has_step(choice) }} IS TRUE
    AND end_ns - step_ns >= {{ chosen.from_ns(choice, 'origin_ns') }}
    AND end_ns <= {{ chosen.until_ns(choice, 'origin_ns') }} AS is_chosen
FROM timed
