-- Everything that a device ran: kernels, copies, events, waits. A mix kernel or a fused
-- communication op is a task around sub-tasks; leave out `has_subtasks` rows when adding up time.
-- Grain: one row per execution of a task or sub-task.
-- Key: task_key.
-- Version: 1.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/torch.sql' as torch %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The op's name, or else the task's type.
  coalesce(description.op_name, description.task_type) AS name,
  -- The name of the kernel's binary.
  description.kernel_name,
  -- The kind of core for an op, else the runtime's type, else the device's.
  description.task_type,
  -- The runtime's type, such as `KERNEL_AIVEC` or `MEMCPY_ASYNC`; NULL if no launch was found.
  description.runtime_type,
  -- The type in the device's log, such as `AI_CORE` or `SDMA_SQE`.
  description.device_type,
  {{ columns.task_ids('task') }},
  -- A sub-task's number within its task; NULL for a task itself.
  nullif(description.context_id, {{ codes.NONE }})::INTEGER AS context_id,
  -- Whether this is only the task around sub-tasks that have rows of their own.
  description.has_subtasks,
  -- Whether it is a row of `kernels`.
  description.is_kernel,
  -- The bytes of a copy.
  description.copy_bytes,
  -- Where a copy goes, such as `host to device`.
  description.copy_direction,
  -- The model that it belongs to; NULL in eager mode.
  description.model_id,
  -- That model's name.
  description.model_name,
  -- The graph's own number for the stream, where that was split into several.
  logical.logical_stream_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  {{ columns.launch('task') }},
  {{ columns.step('task') }},
  {{ torch.operator_columns() }}
FROM {{ ref('sources.msprof.matching.tasks') }} AS task
JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS description USING (capture_id, task_kind_id)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
LEFT JOIN {{ ref('sources.msprof.graphs.logical_streams') }} AS logical USING (capture_id, stream_id)
{{ torch.operator_joins('task', 'task_index') }}
