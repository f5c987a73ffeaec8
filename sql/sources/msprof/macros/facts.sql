{# What submissions of the same op have in common. #}
{% set SUBMISSION = [
  'task_type', 'is_launch', 'kernel_name_hash', 'track_block_count', 'track_mix_ratio',
  'acl_type', 'node_type', 'node_item_id', 'communication_type', 'communication_item_id',
  'model_type', 'model_id', 'is_captured', 'is_captured_op', 'copy_bytes', 'copy_direction',
  'op_name_hash', 'op_type_hash', 'op_task_type', 'block_count', 'mix_ratio', 'is_hf32',
  'is_static', 'tensor_lists', 'attribute_hash', 'context_name_hash', 'context_ids',
  'has_lost_call',
] %}

{# What executions of the same op have in common. #}
{% set EXECUTION = [
  'submission_kind_id', 'context_id', 'has_subtasks', 'type_code', 'device_block_count',
  'device_mix_ratio', 'is_on_group_stream',
] %}

{# What communication tasks that do the same have in common. #}
{% set HCCL_TASK = [
  'name_hash', 'group_hash', 'local_rank', 'remote_rank', 'rank_count', 'plane_id', 'notify_id',
  'estimated_us', 'size_bytes', 'data_type', 'link_type', 'transport_type', 'rdma_type',
] %}

{# The records that have lists of tensors. A list's number tells its table and its place there. #}
{% set CAPTURED_OPS = ['capture_op_info', 'long_capture_op_info'] %}
{% set WITH_TENSORS = ['tensor_info'] + CAPTURED_OPS %}

{% macro tensor_list(table, offset) -%}
{{ offset }} * {{ WITH_TENSORS | length }} + {{ WITH_TENSORS.index(table) }}
{%- endmacro %}
