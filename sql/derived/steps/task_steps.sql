-- The step of each task. One that the host marked has the tasks that were launched in it, or
-- that PyTorch queued in it. A replayed task has no launch of its own, so it goes by its start, as
-- all do in other steps.
-- Grain: one row per execution that is in a step.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: derived.steps.marks or core.iterations or derived.steps.periods.
{% import 'macros/rows.sql' as rows %}
{% set DEVICE = ['capture_id', 'device_id'] %}
WITH
  host_marks AS (
    FROM {{ ref('derived.steps.marks') }} WHERE source <> 'op'
  ),

  requested AS (
    SELECT
      capture_id, device_id, task_index, start_ns,
      coalesce(requested_ns, start_ns - queued_ns) AS requested_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN host_marks USING (capture_id)
    LEFT JOIN {{ ref('core.task_requests') }} AS request USING (capture_id, task_index)
    WHERE NOT is_replay AND coalesce(request.requested_ns, queued_ns) IS NOT NULL
  ),

  launched AS (
    SELECT
      task.capture_id, task.device_id, task.task_index, task.start_ns,
      CASE WHEN coalesce(task.requested_ns < mark.host_end_ns, true) THEN mark.step_index END
        AS step_index
    FROM requested AS task
    ASOF LEFT JOIN host_marks AS mark
      ON {{ rows.same('task', 'mark', DEVICE) }}
      AND task.requested_ns >= mark.marked_ns
  ),

  spans AS (
    SELECT capture_id, device_id, iteration_index AS step_index, model_id, start_ns, end_ns
    FROM {{ ref('derived.steps.iterations') }}
    UNION ALL
    SELECT capture_id, device_id, step_index, NULL, marked_ns, NULL
    FROM {{ ref('derived.steps.marks') }}
    WHERE source = 'op'
    UNION ALL
    SELECT capture_id, device_id, step_index, NULL, start_ns, until_ns
    FROM {{ ref('derived.steps.periods') }}
    UNION ALL
    SELECT capture_id, device_id, step_index, NULL, min(start_ns), NULL
    FROM launched
    WHERE step_index IS NOT NULL
    GROUP BY ALL
  ),

  others AS (
    SELECT
      capture_id, task.device_id, task.task_index, task.start_ns, op.model_id,
      -- The profiler's own last task would draw the last step out to the end of the capture.
      role = 'wait' AND NOT extends_overlap AND queued_ns IS NULL AS is_profilers
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN spans USING (capture_id, device_id)
    ANTI JOIN launched USING (capture_id, task_index)
    JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
  ),

  -- Models can run side by side, and a model's task is only ever in a step of its own model.
  lanes AS (
    SELECT others.*, CASE WHEN has_steps THEN model_id ELSE -1 END AS lane
    FROM others
    LEFT JOIN (SELECT DISTINCT capture_id, device_id, model_id, true AS has_steps FROM spans) AS own
      USING (capture_id, device_id, model_id)
  ),

  lane_spans AS (
    SELECT *, unnest([model_id, -1]) AS lane FROM spans
  )

SELECT
  capture_id,
  task_index,
  -- Its row in `steps`.
  step_index
FROM launched
WHERE step_index IS NOT NULL
UNION ALL
SELECT task.capture_id, task.task_index, span.step_index
FROM lanes AS task
ASOF JOIN lane_spans AS span
  ON {{ rows.same('task', 'span', DEVICE + ['lane']) }}
  AND task.start_ns >= span.start_ns
WHERE coalesce(task.start_ns <= span.end_ns, NOT is_profilers)
