-- Every kernel and communication op, with where it belongs, so that most questions need no join.
-- Grain: one row per execution of a kernel or a communication op.
-- Key: task_key, collective_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/layers.sql' as layers %}
WITH
  executions AS (
    SELECT
      capture_id, device_id, task_index, task_kind_id, step_index, stream_id, start_ns, duration_ns
    FROM {{ ref('derived.tasks') }} AS task
    SEMI JOIN {{ ref('derived.kernels.kinds') }} AS kind USING (capture_id, task_kind_id)
    UNION ALL
    SELECT
      op.capture_id, op.device_id, task_index, NULL, step_index, stream_id, op.start_ns,
      op.duration_ns
    FROM {{ ref('derived.tasks') }} AS task
    JOIN {{ ref('core.collectives') }} AS op
      ON task.capture_id = op.capture_id AND task.task_index = op.collective_index
  ),

  layered AS (
    SELECT
      op.*, layer.layer, CASE WHEN task_kind_id IS NULL THEN task_index END AS collective_index
    FROM executions AS op
    ASOF LEFT JOIN {{ ref('derived.steps.layers') }} AS layer ON {{ layers.holds('layer', 'op') }}
  )

SELECT
  {{ columns.owner('owner') }},
  -- `kernel` or `collective`.
  CASE WHEN op.task_kind_id IS NULL THEN 'collective' ELSE 'kernel' END AS kind,
  -- A kernel's execution; joins `kernels` and `kernel_efficiency`. NULL for a collective.
  CASE WHEN op.task_kind_id IS NOT NULL THEN {{ columns.key('task', 'op', 'task_index') }} END
    AS task_key,
  -- A collective's execution; joins `collectives` and `collective_timings`. NULL for a kernel.
  {{ columns.key('collective', 'op', 'collective_index') }} AS collective_key,
  -- Its name, as in `kernels` or `collectives`.
  coalesce(kernel.op_name, collective.name) AS name,
  -- Its type; NULL at profiling level 0.
  coalesce(kernel.op_type, collective.op_type) AS op_type,
  -- What ran a kernel, as in `kernels`.
  kernel.core_type,
  -- A kernel's input shapes, as in `kernels`.
  kernel.input_shapes,
  -- The stream that ran it, or a collective's first task.
  op.stream_id,
  {{ columns.placed_step('step') }},
  -- The layer that was running when it began, from 0 in each pass through the model. It is found
  -- from the repeating sequence of kernels, and is NULL outside that.
  op.layer,
  {{ columns.module('asker') }},
  {{ columns.operator('launcher') }},
  {{ columns.times('op.start_ns', 'op.duration_ns', 'owner.origin_ns') }}
FROM layered AS op
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('core.task_kinds') }} AS kernel USING (capture_id, task_kind_id)
LEFT JOIN {{ ref('core.collectives') }} AS collective USING (capture_id, collective_index)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, step_index)
LEFT JOIN {{ ref('derived.framework.task_modules') }} AS asker USING (capture_id, task_index)
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher USING (capture_id, task_index)
