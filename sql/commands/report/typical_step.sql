-- The step of median length in the phase that takes most of the time.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  paths AS (
    SELECT
      *,
      sum(weight * step_ns) OVER same_phase AS phase_ns,
      row_number() OVER (same_phase ORDER BY step_ns, path_id) AS place,
      count(*) OVER same_phase AS step_count
    FROM {{ ref('derived.critical_path.paths') }}
    WHERE path_id IN (SELECT path_id FROM {{ ref('core.replayed_steps') }} WHERE {{ this.has() }})
    WINDOW same_phase AS (PARTITION BY phase)
  )

SELECT
  path_id, step_id, phase, step_ns,
  abs(replayed_ns - step_ns) / nullif(step_ns, 0) AS error_ratio
FROM paths
WHERE place = (step_count + 1) // 2
ORDER BY phase_ns DESC, path_id
LIMIT 1
