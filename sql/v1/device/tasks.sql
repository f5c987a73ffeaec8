-- Every task that a device ran, including kernels, memory copies, events and waits. A mix kernel or
-- a fused communication operator is a task that contains sub-tasks. When you add up time, exclude
-- the rows where `has_subtasks` is true.
-- Grain: one row per execution of a task or sub-task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution of the task.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The operator name, or the task type if the task has no operator name.
  coalesce(kind.op_name, kind.task_type) AS name,
  -- The name of the kernel binary.
  kind.kernel_name,
  -- The type of the task. For an operator, it is the kind of core. For other tasks, it is
  -- `runtime_type`, or `device_type` if the runtime's type is unknown.
  kind.task_type,
  -- The task type that the runtime recorded, such as `KERNEL_AIVEC` or `MEMCPY_ASYNC`. NULL if no
  -- launch was found for the task.
  kind.runtime_type,
  -- The task type in the device's log, such as `AI_CORE` or `SDMA_SQE`.
  kind.device_type,
  {{ columns.task_ids('task') }},
  -- The number of a sub-task within its task. NULL if the row is not a sub-task.
  kind.context_id,
  -- Whether this task only contains sub-tasks, which have their own rows.
  kind.has_subtasks,
  -- Whether the task is also a row of `kernels`.
  kind.is_kernel,
  -- For a memory copy, the number of bytes that were copied.
  kind.copy_bytes,
  -- For a memory copy, the direction, such as `host to device`.
  kind.copy_direction,
  -- The id of the model (graph) that the task belongs to. NULL in eager mode.
  kind.model_id,
  -- The name of the model (graph) that the task belongs to.
  kind.model_name,
  -- The number of the stream within the graph, if that logical stream was split into several
  -- streams on the device.
  logical.logical_stream_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  {{ columns.launch('task') }},
  {{ columns.step('task') }},
  {{ columns.operator('launcher') }}
FROM {{ ref('derived.tasks') }} AS task
JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('core.streams') }} AS logical USING (capture_id, stream_id)
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher USING (capture_id, task_index)
