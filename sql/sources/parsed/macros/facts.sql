{# What executions of the same thing share. #}

{% set TENSORS = [
  'input_shapes', 'input_data_types', 'input_formats',
  'output_shapes', 'output_data_types', 'output_formats',
] %}

{# What only a table of ops has. #}
{% set OP = ['op_type', 'op_state', 'hf32', 'block_count', 'mix_block_count'] + TENSORS %}

{% set TASK = [
  'name', 'kernel_name', 'task_type', 'op_task_type', 'is_op', 'has_subtasks', 'is_in_collective',
  'is_launched', 'context_id', 'model_id', 'copy_bytes', 'copy_direction', 'attributes',
] + OP %}

{% set SPAN_TEXTS = [
  'name', 'input_types', 'input_shapes', 'call_stack', 'module_hierarchy', 'extra_arguments',
] %}

{% set CALL = ['trace_name', 'level', 'mode', 'item'] %}

{% set COLLECTIVE_TASK = [
  'name', 'plane_id', 'local_rank', 'remote_rank', 'link', 'transport', 'data_type', 'size_bytes',
  'notify_id',
] %}

{# Whether a task of a trace or of `task_time.csv` is an op: it ran on a core, and is not just named
   after its type. Older traces have the scheduler's type, which on some chips says nothing. There
   the name must do: the runtime's types are in capitals. #}
{% macro is_op(name, task_type) -%}
coalesce(
      CASE
        WHEN {{ name }} = {{ task_type }} THEN false
        WHEN regexp_matches({{ task_type }}, '^(KERNEL|AI|MIX|DSA|DVPP|COMMUNICATION|HCCL|WRITE_B)')
          THEN NOT regexp_full_match({{ name }}, 'KERNEL_[A-Z_]+|FFTS_PLUS')
        WHEN regexp_matches({{ task_type }}, '^(Other|UNKNOWN|\d|STARS_COMMON|FFTS|VPC|JPEG)')
          THEN NOT regexp_full_match({{ name }}, '[A-Z0-9_]+|Other')
      END,
      false
    )
{%- endmacro %}

{# An older trace names a collective's kernel after it, and does not give its type. #}
{% macro is_communicating(op) -%}
coalesce(
      coalesce({{ op }}.op_task_type, {{ op }}.task_type) IN ('COMMUNICATION', 'HCCL')
        OR regexp_matches({{ op }}.name, '^hcom_|(Aiv|Aicpu)Kernel$'),
      false
    )
{%- endmacro %}
