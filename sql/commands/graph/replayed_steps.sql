-- The steps in the graph. Those of one phase, length and size are a class, for which a few stand.
-- Each has the step before it as a lead-in, in which the ranks and the host find their new pace.
-- So a device's first step counts only if its phase has no other.
-- Storage: temporary.
{% from 'macros/thresholds.sql' import threshold %}
{% set BUDGET = threshold('replay', 'task_count') %}
{% set CLASS_RATIOS = {
  'step_ns': threshold('replay', 'length_ratio'), 'task_count': threshold('replay', 'size_ratio'),
} %}
WITH
  steps AS NOT MATERIALIZED (
    FROM {{ ref('commands.graph.steps') }}
  ),

  chosen AS MATERIALIZED (
    SELECT *, count(*) OVER same_phase / count(*) OVER (PARTITION BY worker_key) AS phase_ratio
    FROM steps
    WHERE is_chosen
    WINDOW same_phase AS (PARTITION BY worker_key, phase)
    QUALIFY has_previous OR NOT bool_or(has_previous) OVER same_phase
  ),

  -- Ranks begin and end collecting at different times.
  shared_steps AS (
    SELECT
      job_id, step_number, arg_min_null(phase, device_key) AS job_phase, max(step_ns) AS step_ns,
      sum(task_count) AS task_count
    FROM chosen
    GROUP BY job_id, step_number
    QUALIFY count(*) = max(count(*)) OVER (PARTITION BY job_id, job_phase)
  ),

  classed AS MATERIALIZED (
    SELECT
      *,
      hash(
        job_id, job_phase,
        {% for size, ratio in CLASS_RATIOS.items() %}
        round(
          ln(({{ size }} + 1) / (quantile_disc({{ size }}, 0.5) OVER same_phase + 1))
            / ln({{ ratio }})
        )::INTEGER{{ ',' if not loop.last }}
        {% endfor %}
      ) AS class_id
    FROM shared_steps
    WINDOW same_phase AS (PARTITION BY job_id, job_phase)
  ),

  classes AS (
    SELECT
      job_id, class_id, count(*) AS step_count, sum(step_ns) AS class_ns,
      sum(task_count) AS class_task_count, 2 * max(task_count) AS sample_task_count
    FROM classed
    GROUP BY ALL
  ),

  -- Those with the most time come first, until the rest hardly matters or the graph is full.
  sampled_classes AS (
    SELECT
      class_id, step_count,
      sum(class_task_count) OVER same_job <= {{ BUDGET }} AS is_small,
      CASE WHEN is_small THEN step_count ELSE least(step_count, greatest(1, floor(
        {{ BUDGET }} * class_ns / sum(class_ns) OVER same_job / sample_task_count
      ))) END / step_count AS sample_ratio
    FROM classes
    WINDOW
      same_job AS (PARTITION BY job_id),
      so_far AS (PARTITION BY job_id ORDER BY class_ns DESC, class_id)
    QUALIFY is_small OR row_number() OVER so_far = 1 OR (
      sum(class_ns) OVER so_far - class_ns
        < sum(class_ns) OVER same_job * {{ threshold('replay', 'covered_ratio') }}
      AND sum(sample_task_count) OVER so_far <= {{ most_tasks }} - {{ BUDGET }}
    )
  ),

  picked AS MATERIALIZED (
    SELECT
      step_number, true AS is_picked,
      row_number() OVER (PARTITION BY class_id ORDER BY step_ns, step_number) AS place
    FROM classed
    JOIN sampled_classes USING (class_id)
    QUALIFY ceil((place - 1) * sample_ratio - 0.5) < ceil(place * sample_ratio - 0.5)
  ),

  counted AS (
    SELECT
      chosen.*, class_id,
      step_ns * phase_ratio / count(*) OVER (PARTITION BY worker_key, phase) AS share_ns
    FROM chosen
    JOIN (SELECT step_number, class_id FROM classed) AS class USING (step_number)
  ),

  weighed AS (
    SELECT
      device_key, step_number,
      coalesce(
        sum(share_ns) OVER alike / nullif(sum(step_ns) FILTER (is_picked) OVER alike, 0), 0
      ) AS weight,
      sum(share_ns) OVER (PARTITION BY worker_key) AS mean_step_ns
    FROM counted
    LEFT JOIN picked USING (step_number)
    WINDOW alike AS (PARTITION BY worker_key, class_id)
    QUALIFY is_picked
  ),

  numbers AS (
    SELECT step_number FROM picked
    UNION
    SELECT step_number - 1 FROM chosen SEMI JOIN picked USING (step_number) WHERE has_previous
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
  -- How often it counts in the worker's mean step.
  coalesce(weight, 0) AS weight,
  mean_step_ns
FROM steps
JOIN stretches USING (step_number)
LEFT JOIN weighed USING (device_key, step_number)
QUALIFY sum(task_count) OVER (PARTITION BY job_id) <= CASE
  WHEN step_index IS NULL THEN {{ most_stepless_tasks }} ELSE {{ most_tasks }}
END
