-- In the phase that takes most of the time, the step of median length, by their weights.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  paths AS (
    SELECT
      *,
      sum(weight * step_ns) OVER same_phase AS phase_ns,
      sum(weight) OVER (same_phase ORDER BY step_ns, path_id) >= sum(weight) OVER same_phase / 2
        AS is_past_middle
    FROM {{ ref('derived.critical_path.paths') }}
    WHERE path_id IN (SELECT path_id FROM {{ ref('core.replayed_steps') }} WHERE {{ this.has() }})
    WINDOW same_phase AS (PARTITION BY phase)
  )

SELECT
  path_id, step_id, phase, step_ns,
  abs(replayed_ns - step_ns) / nullif(step_ns, 0) AS error_ratio,
  device_count
FROM paths
JOIN (
  SELECT path_id, count(*) AS device_count FROM {{ ref('core.replayed_steps') }} GROUP BY ALL
) AS sizes USING (path_id)
WHERE is_past_middle
ORDER BY phase_ns DESC, phase, step_ns, path_id
LIMIT 1
