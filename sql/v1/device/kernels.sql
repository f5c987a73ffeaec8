-- The compute ops that ran, with or without a name. A mix kernel appears once.
-- Grain: one row per execution of an op.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution; joins `tasks`, `kernel_tensors` and `kernel_metrics`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The op's name; NULL if the host did not record it, as for a graph that was built earlier.
  op.op_name AS name,
  -- The name of the kernel's binary.
  op.kernel_name,
  -- The op's type, such as `MatMulV2`; NULL at profiling level 0.
  op.op_type,
  -- What ran it: `AI_CORE`, `AI_VECTOR_CORE`, `MIX_AIC`, `MIX_AIV`, `AI_CPU` and so on.
  op.core_type,
  {{ columns.task_ids('task') }},
  -- The model that it belongs to; NULL in eager mode.
  op.model_id,
  -- That model's name.
  op.model_name,
  -- The graph's own number for the stream, where that was split into several.
  logical.logical_stream_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  -- How often an op of this name had run on the device before. Filter on it to leave out warm-up.
  execution.execution_index,
  -- Blocks launched.
  op.block_count,
  -- Blocks launched on the other kind of core, which only a mix kernel has.
  op.mix_block_count,
  -- Whether the op may compute in HF32.
  op.is_hf32 AS is_hf32_eligible,
  {% for role in ('input', 'output') %}
  -- The {{ role }}s' shapes, such as `8,1024;64`. A scalar is empty.
  op.{{ role }}_shapes,
  -- The {{ role }}s' element types, with semicolons between.
  op.{{ role }}_data_types,
  -- The {{ role }}s' memory layouts, with semicolons between.
  op.{{ role }}_formats,
  {% endfor %}
  -- The op's attributes, as the framework spelled them.
  op.attributes,
  {{ columns.launch('task') }},
  {{ columns.step('task') }},
  {{ columns.operator('launcher') }}
FROM {{ ref('derived.tasks') }} AS task
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('core.streams') }} AS logical USING (capture_id, stream_id)
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher USING (capture_id, task_index)
LEFT JOIN {{ ref('derived.execution_numbers') }} AS execution USING (capture_id, task_index)
WHERE op.is_kernel
