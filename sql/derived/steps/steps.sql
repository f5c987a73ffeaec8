-- The steps of each device: those that the host marked, or else those that the device did,
-- or else those of its period.
-- Grain: one row per step and device.
-- Key: capture_id, step_index.
-- Storage: stored.
-- Needs: derived.steps.marks or core.iterations or derived.steps.periods.
{% import 'macros/patterns.sql' as patterns %}
{% import 'macros/rows.sql' as rows %}
WITH
  totals AS (
    SELECT
      capture_id,
      step_index,
      min(start_ns) AS first_ns,
      max(start_ns + duration_ns) AS last_ns,
      count(*) AS task_count,
      count(op.task_kind_id) AS kernel_count,
      CASE
        WHEN bool_or(is_backward OR family = 'optimizer') THEN NULL
        WHEN min(phase) < max(phase) THEN 'mixed'
        ELSE min(phase)
      END AS phase
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('derived.steps.task_steps') }} AS step USING (capture_id, task_index)
    LEFT JOIN {{ ref('derived.kernels.kinds') }} AS op USING (capture_id, task_kind_id)
    GROUP BY capture_id, step_index
  ),

  on_devices AS (
    SELECT
      capture_id, device_id, iteration_index AS step_index, iteration_id AS step_id,
      source, CASE WHEN NOT is_marked THEN model_id END AS model_id,
      CASE WHEN NOT is_marked THEN model_name END AS model_name,
      start_ns, end_ns, forward_start_ns, backward_end_ns
    FROM {{ ref('derived.steps.iterations') }}
  ),

  repeated AS (
    SELECT capture_id, device_id, step_index, step_id, 'period' AS source
    FROM {{ ref('derived.steps.periods') }}
  ),

  by_tasks AS (
    SELECT step.*, first_ns AS start_ns, last_ns AS end_ns
    FROM (FROM {{ ref('derived.steps.marks') }} UNION ALL BY NAME FROM repeated) AS step
    JOIN totals USING (capture_id, step_index)
  ),

  stepless_work AS (
    SELECT
      capture_id, device_id, start_ns,
      max(end_ns) OVER (PARTITION BY capture_id, device_id ORDER BY start_ns) AS backlog_end_ns
    FROM {{ ref('derived.timeline.work') }} AS busy
    SEMI JOIN {{ ref('derived.steps.marks') }} AS mark USING (capture_id, device_id)
    WHERE step_index IS NULL
  ),

  backlogs AS (
    SELECT step.capture_id, step.step_index, other.backlog_end_ns
    FROM by_tasks AS step
    ASOF JOIN stepless_work AS other
      ON {{ rows.same('step', 'other', ['capture_id', 'device_id']) }}
      AND step.start_ns > other.start_ns
  ),

  -- A step has the phase in its own name, and those of the server's steps that begin in it.
  names AS (
    SELECT capture_id, step_index, name
    FROM {{ ref('derived.steps.marks') }}
    WHERE source IN ('marker', 'torch_op')
    UNION
    SELECT mark.capture_id, mark.step_index, serving.name
    FROM (
      FROM {{ ref('derived.steps.serving_marks') }} AS served
      JOIN (SELECT capture_id, device_id FROM {{ ref('core.devices') }}) AS device
        USING (capture_id)
    ) AS serving
    ASOF JOIN (FROM {{ ref('derived.steps.marks') }} WHERE source <> 'op') AS mark
      ON serving.capture_id = mark.capture_id
      AND serving.device_id = mark.device_id
      AND serving.start_ns >= mark.marked_ns
    WHERE coalesce(serving.start_ns < mark.host_end_ns, true)
  ),

  named_phases AS (
    SELECT
      capture_id, step_index,
      CASE WHEN min(phase) < max(phase) THEN 'mixed' ELSE min(phase) END AS phase
    FROM (
      SELECT *, {{ patterns.first_match(table('phase_markers'), 'phase', 'name') }} AS phase
      FROM names
    )
    GROUP BY capture_id, step_index
  )

SELECT
  step.*,
  -- Its tasks, and the kernels among them.
  coalesce(totals.task_count, 0) AS task_count,
  coalesce(totals.kernel_count, 0) AS kernel_count,
  coalesce(named_phases.phase, totals.phase) AS phase,
  -- When the earlier work that is in no step ended. The host may have begun the step by then.
  backlog_end_ns
FROM (FROM on_devices UNION ALL BY NAME FROM by_tasks) AS step
LEFT JOIN totals USING (capture_id, step_index)
LEFT JOIN named_phases USING (capture_id, step_index)
LEFT JOIN backlogs USING (capture_id, step_index)
