-- The time of each device by cause, such as computing, waiting for another rank or waiting for the
-- host. The view covers the time from the first to the last work of the device. Each nanosecond has
-- exactly one cause, so the rows of a step add up to its `duration_ns` in `time_breakdown`.
-- Grain: one row per device, step and cause that took any time.
-- Key: device_key, step_key, cause.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  {{ columns.placed_step('step') }},
  -- The category of the cause: `computing`, `communication`, `copy`, `idle` or `unexplained`.
  causes.category,
  -- What the time was spent on. The category `communication` has the causes `transfer`, `peer_wait`
  -- (waiting for another rank), `pipeline_bubble` (waiting for another stage) and
  -- `unsplit_communication` (waiting cannot be separated from transfer). The category `idle` has
  -- `late_launch` and `host_stall` (a short and a long wait for the host), and `dispatch`,
  -- `device_wait` and `graph_replay` (as in `idle_gaps.cause`). `computing`, `copy` and
  -- `unexplained` are each the only cause in their category.
  amount.cause,
  -- The time that was spent on this cause.
  amount.duration_ns,
  -- `duration_ns` as a share of the step time, or of the device's time outside steps.
  amount.duration_ns / sum(amount.duration_ns) OVER (
    PARTITION BY amount.capture_id, amount.device_id, amount.step_index
  ) AS time_ratio
FROM {{ ref('derived.totals.causes') }} AS amount
JOIN {{ ref('data.causes') }} AS causes USING (cause)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
