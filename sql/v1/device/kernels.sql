-- The compute operators that ran on the devices, including kernels whose name was not recorded. A
-- mix kernel has only one row. The view corresponds to the compute operators in msprof's
-- `op_summary.csv` and torch_npu's `kernel_details.csv`.
-- Grain: one row per execution of an operator.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- Identifies the execution of the kernel; joins `tasks`, `kernel_tensors` and `kernel_metrics`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The operator name: `Op Name` in `op_summary.csv`, and `Name` in `kernel_details.csv`. NULL if
  -- the host did not record the name, as for a graph that was built before profiling started.
  op.op_name AS name,
  -- The name of the kernel binary.
  op.kernel_name,
  -- The operator type, such as `MatMulV2`: `OP Type` in `op_summary.csv`, and `Type` in
  -- `kernel_details.csv`. NULL at profiling level 0.
  op.op_type,
  -- The kind of core that ran the kernel, such as `AI_CORE`, `AI_VECTOR_CORE`, `MIX_AIC`, `MIX_AIV`
  -- or `AI_CPU`. It corresponds to `Task Type` in `op_summary.csv`, and to `Accelerator Core` in
  -- `kernel_details.csv`.
  op.core_type,
  {{ columns.task_ids('task') }},
  -- The id of the model (graph) that the kernel belongs to: `Model ID` in `op_summary.csv`. NULL in
  -- eager mode.
  op.model_id,
  -- The name of the model (graph) that the kernel belongs to.
  op.model_name,
  -- The number of the stream within the graph, if that logical stream was split into several
  -- streams on the device.
  logical.logical_stream_id,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  -- The number of times that an operator with the same name had run on the device before. Filter on
  -- this column to exclude warm-up.
  execution.execution_index,
  -- The number of blocks that were launched (Block Dim): `Block Num` in `op_summary.csv`.
  op.block_count,
  -- The number of blocks that were launched on the second kind of core, which only a mix kernel
  -- uses: `Mix Block Num` in `op_summary.csv`.
  op.mix_block_count,
  -- Whether the operator is allowed to compute in HF32: `HF32 Eligible` in `op_summary.csv`.
  op.is_hf32 AS is_hf32_eligible,
  {% for role in ('input', 'output') %}
  -- The shapes of the {{ role }}s, separated by semicolons, such as `8,1024;64`. The shape of a
  -- scalar is empty.
  op.{{ role }}_shapes,
  -- The data types of the {{ role }}s, separated by semicolons.
  op.{{ role }}_data_types,
  -- The formats (memory layouts) of the {{ role }}s, separated by semicolons.
  op.{{ role }}_formats,
  {% endfor %}
  -- The attributes of the operator, exactly as the framework wrote them.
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
