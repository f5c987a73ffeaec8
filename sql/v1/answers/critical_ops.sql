-- Each op's time on a step's critical path, beside its total time in that step. Making an op faster
-- gains no more than its `path_ns`. A collective counts without its waiting.
-- Grain: one row per path, cause and op.
-- Key: path_key, cause, op.
-- Scope: run.
-- Version: 1.
{% import 'macros/critical_path.sql' as paths %}
WITH
  totals AS (
    SELECT
      path_id, cause, op, count(*) AS device_count, sum(execution_count)::BIGINT AS execution_count,
      sum(total_ns)::BIGINT AS total_ns
    FROM {{ ref('core.replayed_ops') }}
    GROUP BY ALL
  ),

  on_paths AS (
    SELECT path_id, cause, op, sum(duration_ns)::BIGINT AS path_ns
    FROM {{ ref('core.replayed_parts') }}
    WHERE cause IN {{ paths.OP_CAUSES }}
    GROUP BY ALL
  )

SELECT
  {{ paths.step('path') }},
  -- `kernel`, `transfer`, `unsplit_communication` or `copy`.
  cause,
  -- The op's type, or its name where no type was recorded.
  op,
  -- Its time on the path. That can reach into the step before.
  coalesce(on_paths.path_ns, 0) AS path_ns,
  -- Its time in the step, added up over the devices.
  coalesce(totals.total_ns, 0) AS total_ns,
  -- The devices that ran it.
  coalesce(totals.device_count, 0) AS device_count,
  -- How often they did.
  coalesce(totals.execution_count, 0) AS execution_count
FROM totals
FULL JOIN on_paths USING (path_id, cause, op)
JOIN {{ ref('derived.critical_path.paths') }} AS path USING (path_id)
