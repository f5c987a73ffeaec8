{# The categories of Kineto's events. Those with a capital are from before PyTorch 1.13. #}
{% set RANGES = "('cpu_op', 'Operator', 'user_annotation')" %}
{% set CALLS = "('cuda_runtime', 'cuda_driver', 'Runtime')" %}
{% set KERNELS = "('kernel', 'Kernel')" %}
{% set COPIES = "('gpu_memcpy', 'Memcpy')" %}
{% set TASKS = "('kernel', 'Kernel', 'gpu_memcpy', 'Memcpy', 'gpu_memset', 'Memset')" %}

{% set MOST_DEVICES = 1000 %}
{% set LONGEST_NS = 10 ** 15 %}

{# The columns that ranges, and that tasks, have in common with others of their kind. #}
{% set RANGE_FACTS = ['category', 'name', 'input_shapes', 'input_types', 'call_stack'] %}
{% set TASK_FACTS = ['category', 'name', 'grid', 'size_bytes'] %}

{# Whether an event's times can be believed. Kineto writes 0 for one that it did not get. #}
{% macro is_sound(event, recording) -%}
({{ event }}.at_ns BETWEEN {{ recording }}.earliest_ns AND {{ 2 ** 62 - LONGEST_NS }}
    AND coalesce({{ event }}.duration_ns, CASE {{ event }}.name WHEN '[memory]' THEN 0 END)
      BETWEEN 0 AND {{ LONGEST_NS }})
{%- endmacro %}
