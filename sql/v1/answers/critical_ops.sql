-- The time of each operator on the critical path of a step, and its total time in that step. Making
-- an operator faster saves at most its `path_ns`. The time of a collective does not include its
-- waiting for other ranks.
-- Grain: one row per critical path, cause and operator.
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
  -- The kind of work: `kernel`, `transfer` (a collective after its last rank has arrived),
  -- `unsplit_communication` (a collective whose waiting cannot be separated from its transfer) or
  -- `copy` (a memory copy).
  cause,
  -- The operator type, or the operator name if no type was recorded.
  op,
  -- The time of the operator on the critical path. It can include time in the previous step.
  coalesce(on_paths.path_ns, 0) AS path_ns,
  -- The total time of the operator in the step, summed over all devices.
  coalesce(totals.total_ns, 0) AS total_ns,
  -- The number of devices that ran the operator in the step.
  coalesce(totals.device_count, 0) AS device_count,
  -- The number of times that the operator ran in the step, summed over all devices.
  coalesce(totals.execution_count, 0) AS execution_count
FROM totals
FULL JOIN on_paths USING (path_id, cause, op)
JOIN {{ ref('derived.critical_path.paths') }} AS path USING (path_id)
