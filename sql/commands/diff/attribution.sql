-- How much of each side's device time has no operator, and whether any has one, or a module.
-- Grain: one row per side with work that counts.
SELECT
  side,
  count(op) FILTER (kind = 'compute') > 0 AS has_operators,
  count(module) FILTER (op IS NOT NULL) > 0 AS has_modules,
  round(coalesce(sum(duration_ns * weight) FILTER (op IS NULL), 0), 3) AS unattributed_ns,
  round(unattributed_ns / nullif(sum(duration_ns * weight), 0), 9) AS unattributed_ratio
FROM {{ ref('commands.diff.operator_work') }}
GROUP BY side
