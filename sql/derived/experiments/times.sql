-- The summed time of the kernels of an experiment's iterations, after the warm-up.
-- Grain: one row per experiment that has a whole iteration.
-- Key: capture_id.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  calls AS NOT MATERIALIZED (
    FROM {{ ref('derived.experiments.calls') }} AS called
    JOIN {{ ref('derived.experiments.kernels') }} AS kernel USING (capture_id, kernel_id)
  ),

  numbered AS (
    SELECT
      capture_id, per, duration_ns,
      CASE WHEN has_steps THEN step_index ELSE 0 END AS iteration,
      place
    FROM calls
    WHERE CASE WHEN has_steps THEN step_index IS NOT NULL ELSE per = 'capture' END
    UNION ALL
    -- From the end, since a call that is left over is most often part of the set-up.
    SELECT
      capture_id, per, duration_ns,
      (row_number() OVER (PARTITION BY capture_id, kernel_id ORDER BY place DESC, task_index) - 1)
        // calls_per_iteration AS iteration,
      -iteration
    FROM calls
    WHERE NOT has_steps AND per <> 'capture'
    QUALIFY iteration < iteration_count
  ),

  iterations AS (
    SELECT
      capture_id, per,
      row_number() OVER (PARTITION BY capture_id ORDER BY min(place), iteration) AS number,
      count(*) OVER (PARTITION BY capture_id) AS iteration_count,
      count(*) AS call_count,
      CASE WHEN count(duration_ns) = count(*) THEN sum(duration_ns)::BIGINT END AS kernel_ns
    FROM numbered
    GROUP BY capture_id, per, iteration
  ),

  settled AS (
    SELECT capture_id, median(kernel_ns) FILTER (2 * number > iteration_count) AS settled_ns
    FROM iterations
    GROUP BY capture_id
  ),

  warmed AS (
    SELECT
      capture_id,
      coalesce(min(number) FILTER (
        number > 1 AND kernel_ns <= settled_ns * {{ threshold('experiments', 'warm_ratio') }}
      ), 1) - 1 AS warm_up_count
    FROM iterations
    JOIN settled USING (capture_id)
    GROUP BY capture_id
  )

SELECT
  capture_id, per, warm_up_count,
  count(*) AS measured_count,
  quantile_disc(call_count, 0.5) AS call_count,
  min(kernel_ns) AS min_ns,
  quantile_disc(kernel_ns, 0.25) AS p25_ns,
  quantile_disc(kernel_ns, 0.5) AS p50_ns,
  quantile_disc(kernel_ns, 0.75) AS p75_ns,
  max(kernel_ns) AS max_ns
FROM iterations
JOIN warmed USING (capture_id)
WHERE number > warm_up_count AND kernel_ns IS NOT NULL
GROUP BY capture_id, per, warm_up_count
