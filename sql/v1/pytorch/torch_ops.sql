-- PyTorch's operators, backward functions and `record_function` ranges, with what each launched.
-- Device time is that of kernels, copies and collectives, added up even where they overlap.
-- Grain: one row per range.
-- Key: torch_op_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('op') }},
  -- Identifies the range; `kernels`, `collectives`, `tasks` and `allocations` join it.
  {{ columns.key('torch_op', 'op', 'range_index') }} AS torch_op_key,
  -- The innermost range of its thread that was open when it began; NULL at the top.
  {{ columns.key('torch_op', 'op', 'parent_index') }} AS parent_torch_op_key,
  -- How many ranges of its thread were open then.
  op.depth,
  -- The range's name.
  names.text AS name,
  -- `operator`, `backward`, `script` or `annotation`; NULL from releases before 6.0.RC3.
  op.kind,
  -- The innermost name with a namespace, its own or one around it, or else its own. So an
  -- `aclnnAddmm` has `aten::addmm`.
  operators.text AS operator,
  -- The thread that began it.
  op.thread_id,
  {{ columns.times('op.start_ns', 'op.end_ns - op.start_ns', 'host.start_ns') }},
  -- Its duration less that of the ranges directly within it.
  op.self_ns,
  -- The device time of all that its thread launched inside it.
  op.device_ns,
  -- The part of that which no range within it launched. Summed, it counts nothing twice.
  op.self_device_ns,
  -- The kernels that its thread launched inside it.
  op.kernel_count,
  -- The n of the `ProfilerStep#n` in which it began, on any thread.
  op.step_id,
  -- The modules that it ran in, such as `Model_0/Block_1/Linear_3`. The backward pass has those of
  -- the forward pass. It needs `with_stack` or `with_modules`.
  range_module.module,
  -- The innermost frame outside PyTorch of its stack, or else of the nearest range's around it, or
  -- else of its forward range's. It needs `with_stack`.
  lines.source_line,
  -- Python's frames, from the innermost, with semicolons between.
  nullif(stacks.text, '') AS call_stack,
  -- The arguments' shapes, such as `8,1024;64;`. It needs `record_shapes`.
  shapes.text AS input_shapes,
  -- The arguments' types, with semicolons between.
  types.text AS input_data_types,
  -- Autograd's number, which a forward range shares with its backward one.
  CASE WHEN op.sequence_number >= 0 THEN op.sequence_number END AS sequence_number,
  -- Whether it is a backward function, or inside one.
  op.is_backward,
  -- In the backward pass, the forward range that it differentiates.
  {{ columns.key('torch_op', 'op', 'forward_index') }} AS forward_torch_op_key,
  -- Whether it went on after the call that began it had returned. Then it is no range's parent.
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
