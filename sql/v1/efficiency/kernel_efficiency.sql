-- How near each kernel came to what its chip can do. What the capture cannot tell is NULL.
-- Grain: one row per execution of a kernel that computes.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.owner('owner') }},
  -- The execution; joins `kernels` and `ops`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The op's name.
  op.op_name AS name,
  -- The op's type; NULL at profiling level 0, and on a GPU.
  op.op_type,
  -- The inputs' shapes, as in `kernels`.
  op.input_shapes,
  {{ columns.placed_step('step') }},
  {{ columns.module('asker') }},
  -- The PyTorch operator that launched it, as in `kernels`.
  launcher.operator AS torch_op,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'owner.origin_ns') }},
  -- The operations of its matrix products. A multiplication and an addition are two.
  task.flops,
  -- `recorded` by torch_npu, or from its `shapes` or PyTorch's `operator_shapes`. `padded_shapes`
  -- count a private format's padding, and `causal_shapes` take a compressed mask for a causal one.
  task.flops_source,
  -- The size of its inputs and outputs. NULL for an op that is known to touch only a part of them.
  TRY_CAST(task.size_bytes AS BIGINT) AS size_bytes,
  -- `flops` over its duration, in 10^12 a second.
  task.flops / nullif(task.duration_ns, 0) / 1000 AS tflop_per_s,
  -- `size_bytes` over its duration, in 10^9 bytes a second.
  task.size_bytes / nullif(task.duration_ns, 0) AS gb_per_s,
  -- `tflop_per_s` as a share of the chip's peak for its element type.
  task.peak_compute_ns / nullif(task.duration_ns, 0) AS peak_compute_ratio,
  -- `gb_per_s` as a share of the memory's peak. Data in the L2 cache can take it above 1.
  task.peak_memory_ns / nullif(task.duration_ns, 0) AS peak_memory_ratio,
  -- Its time beyond what its FLOPs or its bytes take at the peak, whichever is longer.
  CASE WHEN task.roof_ns IS NOT NULL THEN round(greatest(task.duration_ns - task.roof_ns, 0)) END
    ::BIGINT AS above_roofline_ns
FROM {{ ref('derived.kernels.efficiency') }} AS task
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
LEFT JOIN {{ ref('derived.framework.task_modules') }} AS asker USING (capture_id, task_index)
LEFT JOIN {{ ref('derived.framework.task_operators') }} AS launcher USING (capture_id, task_index)
