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
      CASE
        WHEN sum(task_count) OVER same_job <= {{ BUDGET }} THEN step_count
        ELSE least(step_count, greatest(1, floor(
          {{ BUDGET }} / 2 / count(DISTINCT coalesce(phase, '')) OVER same_job
            / avg(task_count) OVER same_phase
        )))
      END AS sample_count
    FROM shared_steps
    WINDOW same_job AS (PARTITION BY job_id), same_phase AS (PARTITION BY job_id, phase)
  ),

  -- The longest step is worth a look, though it stands for no other.
  picked AS (
    SELECT
      step_number,
      ceil((place - 1) * sample_count / step_count - 0.5)
        < ceil(place * sample_count / step_count - 0.5) AS is_sample
    FROM ordered
    WHERE is_sample OR place = step_count AND sample_count > 1
  ),

  -- The gain in a long step is not to be had in each of many shorter ones.
  weighed AS (
    SELECT
      device_key, step_number, is_sample,
      CASE WHEN is_sample THEN
        phase_ratio / count(*) FILTER (is_sample) OVER same_phase * least(
          avg(step_ns) OVER same_phase / avg(step_ns) FILTER (is_sample) OVER same_phase, 1
        )
      END AS weight,
      sum(phase_ratio * step_ns / phase_count) OVER (PARTITION BY device_key) AS mean_step_ns
    FROM (SELECT *, count(*) OVER (PARTITION BY device_key, phase) AS phase_count FROM counted)
    LEFT JOIN picked USING (step_number)
    WINDOW same_phase AS (PARTITION BY device_key, phase)
    QUALIFY is_sample IS NOT NULL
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
  is_sample IS NOT NULL AS is_measured,
  -- Its share in the device's mean step.
  coalesce(weight, 0) AS weight,
  mean_step_ns
FROM steps
JOIN stretches USING (step_number)
LEFT JOIN weighed USING (device_key, step_number)
QUALIFY sum(task_count) OVER (PARTITION BY job_id) <= CASE
  WHEN step_index IS NULL THEN {{ most_stepless_tasks }} ELSE {{ most_tasks }}
END
