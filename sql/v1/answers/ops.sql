-- Every kernel and communication operator, with its rank, step, layer and PyTorch module. Most
-- questions can be answered from this view without a join.
-- Grain: one row per execution of a kernel or a communication operator.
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
  -- The kind of operator: `kernel`, or `collective` for a communication operator.
  CASE WHEN op.task_kind_id IS NULL THEN 'collective' ELSE 'kernel' END AS kind,
  -- The execution of a kernel; joins `kernels` and `kernel_efficiency`. NULL for a collective.
  CASE WHEN op.task_kind_id IS NOT NULL THEN {{ columns.key('task', 'op', 'task_index') }} END
    AS task_key,
  -- The execution of a collective; joins `collectives` and `collective_timings`. NULL for a kernel.
  {{ columns.key('collective', 'op', 'collective_index') }} AS collective_key,
  -- The operator name, as in `kernels.name` or `collectives.name`.
  coalesce(kernel.op_name, collective.name) AS name,
  -- The operator type. NULL at profiling level 0.
  coalesce(kernel.op_type, collective.op_type) AS op_type,
  -- The kind of core that ran a kernel, as in `kernels.core_type`. NULL for a collective.
  kernel.core_type,
  -- The shapes of the inputs of a kernel, as in `kernels.input_shapes`. NULL for a collective.
  kernel.input_shapes,
  -- The stream that ran the kernel, or that ran the first task of the collective.
  op.stream_id,
  {{ columns.placed_step('step') }},
  -- The model layer that was running when the operator started. Layers are numbered from 0 in each
  -- pass through the model. opprof finds them from the repeating sequence of kernels. NULL outside
  -- that sequence.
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
