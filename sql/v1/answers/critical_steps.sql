-- The steps that have a critical path in `critical_path`. In a long capture, each of these steps
-- represents the other steps with the same phase and a similar duration and size. The first step is
-- excluded if more steps follow it.
-- Grain: one row per critical path.
-- Key: path_key.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/critical_path.sql' as paths %}
SELECT
  {{ paths.step('path') }},
  {{ columns.capture_id('path') }},
  -- The step time that opprof calculates from the work and its dependencies alone, by replaying the
  -- job with no change.
  path.replayed_ns,
  -- The difference between `replayed_ns` and `step_ns`, as a share of `step_ns`. A large value
  -- means that the path misses a dependency.
  abs(path.replayed_ns - path.step_ns) / nullif(path.step_ns, 0) AS error_ratio,
  -- The weight of this step in the mean step of the job. It includes the steps that this step
  -- represents.
  path.weight AS weight_ratio
FROM {{ ref('derived.critical_path.paths') }} AS path
