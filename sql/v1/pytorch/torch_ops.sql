-- The PyTorch operators, backward functions and `record_function` ranges, with the device time that
-- each one launched. All three are called ranges. Device time is the sum of the durations of
-- kernels, memory copies and collectives, even if they overlap.
-- Grain: one row per range.
-- Key: torch_op_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('op') }},
  -- Identifies the range. `kernels`, `collectives`, `tasks` and `allocations` join this view by
  -- this key.
  {{ columns.key('torch_op', 'op', 'range_index') }} AS torch_op_key,
  -- The innermost range of the same thread that was open when this range started. NULL for a
  -- top-level range.
  {{ columns.key('torch_op', 'op', 'parent_index') }} AS parent_torch_op_key,
  -- The number of ranges of the same thread that were open when this range started.
  op.depth,
  -- The name of the range.
  names.text AS name,
  -- The kind of range: `operator`, `backward`, `script` or `annotation`. NULL in captures from
  -- torch_npu releases before 6.0.RC3.
  op.kind,
  -- The PyTorch operator that the range belongs to: the innermost name with a namespace, among this
  -- range and the ranges that contain it. For example, the range `aclnnAddmm` has the operator
  -- `aten::addmm`. If no name has a namespace, it is the name of this range.
  operators.text AS operator,
  -- The thread that started the range.
  op.thread_id,
  {{ columns.times('op.start_ns', 'op.end_ns - op.start_ns', 'host.start_ns') }},
  -- The duration of this range on the host, minus the durations of its direct child ranges.
  op.self_ns,
  -- The device time of all the work that the same thread launched inside this range, including its
  -- child ranges.
  op.device_ns,
  -- The part of `device_ns` that was not launched by a child range. A sum of this column counts no
  -- work twice.
  op.self_device_ns,
  -- The number of kernels that the same thread launched inside this range.
  op.kernel_count,
  -- The number n of the `ProfilerStep#n` during which the range started. The step can be on any
  -- thread.
  op.step_id,
  -- The path of the PyTorch modules that the range ran in, such as `Model_0/Block_1/Linear_3`. A
  -- range in the backward pass has the modules of its forward range. It requires the profiler
  -- option `with_stack` or `with_modules`.
  range_module.module,
  -- The line of user code: the innermost frame of the call stack that is outside PyTorch, or the
  -- innermost frame if all frames are inside PyTorch. If the range has no call stack, the stack of
  -- the nearest enclosing range is used, or otherwise the stack of its forward range. It requires
  -- the profiler option `with_stack`.
  lines.source_line,
  -- The Python call stack. The frames are separated by semicolons, and the innermost frame is
  -- first.
  nullif(stacks.text, '') AS call_stack,
  -- The shapes of the arguments, such as `8,1024;64;`. It requires the profiler option
  -- `record_shapes`.
  shapes.text AS input_shapes,
  -- The types of the arguments, separated by semicolons.
  types.text AS input_data_types,
  -- The autograd sequence number. A forward range and its backward range have the same number.
  CASE WHEN op.sequence_number >= 0 THEN op.sequence_number END AS sequence_number,
  -- Whether the range is a backward function, or is inside a backward function.
  op.is_backward,
  -- For a range in the backward pass, the forward range whose gradient it computes; joins
  -- `torch_ops`.
  {{ columns.key('torch_op', 'op', 'forward_index') }} AS forward_torch_op_key,
  -- Whether the range continued after the call that started it had returned. An asynchronous range
  -- is never the parent of another range.
  op.is_async
FROM {{ ref('derived.framework.ranges') }} AS op
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
LEFT JOIN {{ ref('derived.framework.range_modules') }} AS range_module
  USING (capture_id, range_index)
LEFT JOIN {{ ref('derived.framework.source_lines') }} AS lines
  ON op.capture_id = lines.capture_id AND op.stack_id = lines.text_id
{% for alias, id in (
  ('names', 'name'), ('operators', 'operator'), ('stacks', 'call_stack'),
  ('shapes', 'input_shapes'), ('types', 'input_types'),
) %}
LEFT JOIN {{ ref('core.texts') }} AS {{ alias }}
  ON op.capture_id = {{ alias }}.capture_id AND op.{{ id }}_id = {{ alias }}.text_id
{% endfor %}
