-- The kinds of execution, with what the runtime's types mean.
-- Into: core.task_kinds.
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT
  capture_id, task_kind_id, role, is_kernel, is_op, is_on_cores, has_subtasks, is_announced,
  op_name, op_type, op_state, op_task_type, kernel_name,
  core_type, task_type, runtime_type, device_type,
  model_id, model_name, block_count, mix_block_count, is_hf32, attributes,
  input_shapes, input_data_types, input_formats, output_shapes, output_data_types, output_formats,
  copy_bytes, copy_direction,
  nullif(context_id, {{ codes.NONE }}) AS context_id,
  (runtime_type IS NOT DISTINCT FROM 'MODEL_EXECUTE') AS starts_replay,
  (is_op OR is_announced AND (is_event OR runtime_type = 'MEMCPY_ASYNC')) IS TRUE AS has_arrow,
  -- Every task does, but the wrappers of kernels and the profiler's own.
  (NOT is_announced OR runtime_type NOT IN (
    'KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV', 'FFTS_PLUS',
    'PROFILING_ENABLE', 'PROFILING_DISABLE'
  )) IS TRUE AS extends_overlap
FROM {{ ref('sources.msprof.matching.task_kinds') }}
