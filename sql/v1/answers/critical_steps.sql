-- The steps that have a `critical_path`. Of a long capture they stand for the others of their
-- phase, length and size. A first step is left out if others follow.
-- Grain: one row per path.
-- Key: path_key.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/critical_path.sql' as paths %}
SELECT
  {{ paths.step('path') }},
  {{ columns.capture_id('path') }},
  -- The step's time when it is replayed with no change, from its work and its dependencies alone.
  path.replayed_ns,
  -- How far that is from `step_ns`, as a share of it. If it is large, the path misses a dependency.
  abs(path.replayed_ns - path.step_ns) / nullif(path.step_ns, 0) AS error_ratio,
  -- Its share in the job's mean step, with the steps that it stands for.
  path.weight AS weight_ratio
FROM {{ ref('derived.critical_path.paths') }} AS path
