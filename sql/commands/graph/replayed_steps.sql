-- The steps in the graph. Of each phase, some from the shortest to the longest stand for all. Each
-- has the step before it as a lead-in, in which the ranks and the host find their new pace. So a
-- device's first step counts only if its phase has no other.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
{% set BUDGET = threshold('replay', 'task_count') %}
WITH
  steps AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.steps') }}
  ),

  counted AS MATERIALIZED (
    SELECT
      *, count(*) OVER same_phase / count(*) OVER (PARTITION BY device_key) AS phase_ratio
    FROM steps
    WHERE is_chosen
    WINDOW same_phase AS (PARTITION BY device_key, phase)
    QUALIFY has_previous OR NOT bool_or(has_previous) OVER same_phase
  ),

  whole_steps AS (
    SELECT
      job_id, step_number, arg_min_null(phase, device_key) AS phase, max(step_ns) AS step_ns,
      sum(task_count) AS task_count, count(*) AS device_count
    FROM counted
    GROUP BY ALL
  ),

  -- Ranks begin and end collecting at different times.
  shared_steps AS (
    FROM whole_steps
    QUALIFY device_count = max(device_count) OVER (PARTITION BY job_id, phase)
  ),

  ordered AS (
    SELECT
      step_number,
      row_number() OVER (same_phase ORDER BY step_ns, step_number) AS place,
      count(*) OVER same_phase AS step_count,
      CASE WHEN sum(task_count) OVER same_job <= {{ BUDGET }} THEN step_count ELSE floor(
        {{ BUDGET }} / 2 / count(DISTINCT coalesce(phase, '')) OVER same_job
          / avg(task_count) OVER same_phase
      ) END AS room,
      -- The longest may have a stall that no other has, so it stands only for itself.
      (least(room, step_count) > 1)::INTEGER AS longest_count,
      greatest(least(room, step_count) - longest_count, 1) AS sample_count,
      sample_count / (step_count - longest_count) AS sample_ratio
    FROM shared_steps
    WINDOW same_job AS (PARTITION BY job_id), same_phase AS (PARTITION BY job_id, phase)
  ),

  picked AS MATERIALIZED (
    SELECT step_number, place > step_count - longest_count AS is_longest
    FROM ordered
    WHERE is_longest OR ceil((place - 1) * sample_ratio - 0.5) < ceil(place * sample_ratio - 0.5)
  ),

  -- The gain in a long step is not to be had in each of many shorter ones.
  weighed AS (
    SELECT
      device_key, step_number,
      sum(step_ratio) OVER alike / count(is_longest) OVER alike * least(
        avg(step_ns) OVER alike / avg(step_ns) FILTER (is_longest IS NOT NULL) OVER alike, 1
      ) AS weight,
      sum(step_ratio * step_ns) OVER (PARTITION BY device_key) AS mean_step_ns
    FROM (
      SELECT *, phase_ratio / count(*) OVER (PARTITION BY device_key, phase) AS step_ratio
      FROM counted
    )
    LEFT JOIN picked USING (step_number)
    WINDOW alike AS (PARTITION BY device_key, phase, is_longest IS TRUE)
    QUALIFY is_longest IS NOT NULL
  ),

  numbers AS (
    SELECT step_number FROM picked
    UNION
    SELECT step_number - 1 FROM counted SEMI JOIN picked USING (step_number) WHERE has_previous
  ),

  -- Steps that follow each other are replayed in one stretch.
  stretches AS (
    SELECT step_number, step_number - row_number() OVER (ORDER BY step_number) AS stretch_number
    FROM numbers
  )

SELECT
  steps.* EXCLUDE (is_chosen),
  stretch_number,
  -- Stands for the device in this stretch.
  hash(device_key, stretch_number) AS leg_id,
  weight IS NOT NULL AS is_measured,
  -- Its share in the device's mean step.
  coalesce(weight, 0) AS weight,
  mean_step_ns
FROM steps
JOIN stretches USING (step_number)
LEFT JOIN weighed USING (device_key, step_number)
QUALIFY sum(task_count) OVER (PARTITION BY job_id) <= CASE
  WHEN step_index IS NULL THEN {{ most_stepless_tasks }} ELSE {{ most_tasks }}
END
