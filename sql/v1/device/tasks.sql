-- Everything that a device ran: kernels, copies, events, waits. A mix kernel or a fused
-- communication op is a task around sub-tasks; leave out `has_subtasks` rows when adding up time.
-- Grain: one row per execution of a task or sub-task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The op's name, or else the task's type.
  coalesce(kind.op_name, kind.task_type) AS name,
  -- The name of the kernel's binary.
  kind.kernel_name,
  -- The kind of core for an op, else the runtime's type, else the device's.
  kind.task_type,
  -- The runtime's type, such as `KERNEL_AIVEC` or `MEMCPY_ASYNC`; NULL if no launch was found.
  kind.runtime_type,
  -- The type in the device's log, such as `AI_CORE` or `SDMA_SQE`.
  kind.device_type,
  {{ columns.task_ids('task') }},
  -- A sub-task's number within its task; NULL for a task itself.
  kind.context_id,
  -- Whether this is only the task around sub-tasks that have rows of their own.
  kind.has_subtasks,
  -- Whether it is a row of `kernels`.
  kind.is_kernel,
  -- The bytes of a copy.
  kind.copy_bytes,
  -- Where a copy goes, such as `host to device`.
  kind.copy_direction,
  -- The model that it belongs to; NULL in eager mode.
  kind.model_id,
  -- That model's name.
  kind.model_name,
  -- The graph's own number for the stream, where that was split into several.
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
