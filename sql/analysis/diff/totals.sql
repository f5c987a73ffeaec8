-- The measures of the whole job, each as a mean over rounds with its standard error.
-- Grain: one row per side and measure.
WITH
  readings AS (
    SELECT
      side, worker, worker_count,
      unnest([
        'step_time', 'step_period', 'span', 'op_time', 'compute_time', 'slowest_compute_time',
        'communication_time'
      ]) AS measure,
      unnest([
        duration_ns, period_ns, CASE WHEN duration_ns IS NULL THEN span_ns END, coalesce(op_ns, 0),
        coalesce(compute_ns, 0), CASE WHEN worker_count > 1 THEN coalesce(compute_ns, 0) END,
        coalesce(communication_ns, 0)
      ]) AS value_ns
    FROM {{ ref('diff.rounds') }} AS round
    LEFT JOIN {{ ref('diff.round_totals') }} AS total USING (side, round_key)
  ),

  workers AS (
    SELECT
      side, worker, measure,
      avg(value_ns) AS mean_ns,
      stddev_samp(value_ns) / sqrt(count(*)) AS error_ns
    FROM readings
    WHERE value_ns IS NOT NULL
    GROUP BY ALL
  )

SELECT
  side,
  measure AS name,
  -- A job is as slow as its slowest worker.
  measure IN ('step_time', 'step_period', 'span', 'slowest_compute_time') AS is_of_slowest,
  CASE WHEN is_of_slowest THEN max(mean_ns) ELSE avg(mean_ns) END AS mean_ns,
  -- Workers keep pace with each other, so their errors do not cancel.
  CASE WHEN is_of_slowest THEN arg_max(error_ns, mean_ns) ELSE avg(error_ns) END AS error_ns
FROM workers
GROUP BY side, measure
