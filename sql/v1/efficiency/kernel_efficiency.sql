-- How close each kernel came to the peak compute rate and the peak memory bandwidth of its chip. A
-- value is NULL if the capture does not have the data to calculate it.
-- Grain: one row per execution of a compute kernel.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The execution of the kernel; joins `kernels` and `ops`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The operator name.
  op.op_name AS name,
  -- The operator type. NULL at profiling level 0, and on a GPU.
  op.op_type,
  -- The shapes of the inputs, as in `kernels.input_shapes`.
  op.input_shapes,
  {{ columns.placed_step('step') }},
  {{ columns.module('asker') }},
  -- The PyTorch operator that launched the kernel, as in `kernels.torch_op`.
  launcher.operator AS torch_op,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'owner.origin_ns') }},
  -- The number of floating-point operations (FLOPs) in the matrix multiplications of the kernel.
  -- One multiplication and one addition count as two operations.
  task.flops,
  -- Where `flops` comes from. `recorded`: torch_npu recorded the value. `shapes`: the shapes of the
  -- kernel. `operator_shapes`: the shapes of the PyTorch operator. `padded_shapes`: shapes that
  -- include the padding of a private format, such as `FRACTAL_NZ`. `causal_shapes`: the shapes of
  -- an attention operator whose compressed mask is treated as a causal mask.
  task.flops_source,
  -- The total size of the inputs and outputs of the kernel. NULL for an operator that is known to
  -- access only a part of them.
  TRY_CAST(task.size_bytes AS BIGINT) AS size_bytes,
  -- `flops` divided by the duration, in TFLOP/s (10^12 FLOPs per second).
  task.flops / nullif(task.duration_ns, 0) / 1000 AS tflop_per_s,
  -- `size_bytes` divided by the duration, in GB/s (10^9 bytes per second).
  task.size_bytes / nullif(task.duration_ns, 0) AS gb_per_s,
  -- `tflop_per_s` as a share of the chip's peak rate for the data type of the kernel.
  task.peak_compute_ns / nullif(task.duration_ns, 0) AS peak_compute_ratio,
  -- `gb_per_s` as a share of the peak memory bandwidth. It can be above 1 if the data is in the L2
  -- cache.
  task.peak_memory_ns / nullif(task.duration_ns, 0) AS peak_memory_ratio,
  -- The time that the kernel took beyond the minimum that the roofline allows. That minimum is the
  -- time for its FLOPs at the peak compute rate, or the time for its bytes at the peak bandwidth,
  -- whichever is longer.
  CASE WHEN task.roof_ns IS NOT NULL THEN round(greatest(task.duration_ns - task.roof_ns, 0)) END
    ::BIGINT AS above_roofline_ns
FROM {{ ref('derived.kernels.efficiency') }} AS task
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
LEFT JOIN {{ ref('derived.framework.task_modules') }} AS asker USING (capture_id, task_index)
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher USING (capture_id, task_index)
