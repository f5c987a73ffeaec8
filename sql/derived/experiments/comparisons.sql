-- Each experiment with the fastest of its group, if that has several.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
WITH
  ranked AS (
    SELECT
      *,
      group_key IS NOT NULL AND count(*) OVER rivals > 1 AS is_compared,
      min(position) OVER rivals AS first_position,
      min({
        'p50_ns': p50_ns, 'position': position, 'name': name, 'p75_ns': p75_ns,
        'measured_count': measured_count
      }) OVER rivals AS fastest
    FROM {{ ref('derived.experiments.rivals') }}
    WINDOW rivals AS (PARTITION BY run, group_key)
  )

SELECT
  * EXCLUDE (group_key, is_compared, first_position, fastest) REPLACE (
    CASE WHEN is_compared THEN workload END AS workload,
    CASE WHEN is_compared THEN compared_by END AS compared_by,
    CASE WHEN NOT is_compared THEN differs_in END AS differs_in
  ),
  CASE
    WHEN is_compared THEN dense_rank() OVER (PARTITION BY run, is_compared ORDER BY first_position)
  END AS group_number,
  CASE WHEN is_compared THEN fastest END AS best
FROM ranked
