-- Why each device's time passed, from its first work to its last. Each nanosecond has one cause, so
-- a step's rows add up to its `duration_ns` in `time_breakdown`.
-- Grain: one row per device, step and cause that took any time.
-- Key: device_key, step_key, cause.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  {{ columns.placed_step('step') }},
  -- `computing`, `communication`, `copy`, `idle` or `unexplained`.
  causes.category,
  -- `computing`; `transfer`, `peer_wait`, `pipeline_bubble` or `unsplit_communication`; `copy`;
  -- `late_launch`, `host_stall`, `dispatch`, `device_wait` or `graph_replay`; or `unexplained`.
  amount.cause,
  -- The time that it took.
  amount.duration_ns,
  -- That as a share of the step's time, or of the device's time outside steps.
  amount.duration_ns / sum(amount.duration_ns) OVER (
    PARTITION BY amount.capture_id, amount.device_id, amount.step_index
  ) AS time_ratio
FROM {{ ref('derived.totals.causes') }} AS amount
JOIN {{ ref('data.causes') }} AS causes USING (cause)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
