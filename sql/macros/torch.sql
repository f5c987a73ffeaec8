{# PyTorch captures. #}
{% import 'macros/clock.sql' as clock %}
{% import 'macros/columns.sql' as columns %}
{% import 'macros/trace.sql' as trace with context %}

{% set SCOPES = {0: 'operator', 1: 'backward', 2: 'script', 7: 'annotation'} %}
{% set ANNOTATION = 7 %}
{% set SWEPT = {'module': 0, 'range': 1, 'task': 2, 'block': 3} %}
{% set SPAN_KINDS = ['range', 'queue', 'call', 'collection', 'arrow'] %}
{% set GC_SORT_INDEX = 1 %}
{% set NPU = 20 %}
{% set ALLOCATE, FREE, REUSABLE = 0, 1, 2 %}

{# Whether a record's thread and times can be believed. The query must join sources.torch_npu.metadata.profiles as
   `profile`. Larger thread ids are those of the trace's extra lanes. #}
{% macro is_sound(row, start_tick, end_tick=none) -%}
({{ row }}.thread_id BETWEEN 0 AND {{ 2 ** 30 - 1 }}
    AND {{ clock.is_plausible(row ~ '.' ~ start_tick, 'profile') }}
{%- if end_tick %}

    AND {{ row }}.{{ end_tick }} BETWEEN {{ row }}.{{ start_tick }} AND profile.last_tick
{%- endif %})
{%- endmacro %}

{% macro join_text(alias, row, id, source='raw.torch_texts') -%}
LEFT JOIN {{ ref(source) }} AS {{ alias }}
  ON {{ row }}.capture_id = {{ alias }}.capture_id AND {{ row }}.{{ id }} = {{ alias }}.text_id
{%- endmacro %}

{# The columns and the joins that give a task its operator. #}
{% macro operator_columns() -%}
-- The innermost PyTorch range that launched it; joins `torch_ops`. NULL for a replay.
  {{ columns.key('torch_op', 'torch_task', 'range_index') }} AS torch_op_key,
  -- That range's `operator`, such as `aten::addmm`.
  torch_operator.text AS torch_op
{%- endmacro %}

{% macro operator_joins(row, task_index) -%}
LEFT JOIN {{ ref('derived.framework.task_ranges') }} AS torch_task
  ON {{ row }}.capture_id = torch_task.capture_id
  AND {{ row }}.{{ task_index }} = torch_task.task_index
{{ join_text('torch_operator', 'torch_task', 'operator_id') }}
{%- endmacro %}

{# Where Python asked for what a thread did at `at_ns`: at the enqueue, if the thread was working on
   an entry of the queue, and else there and then. Only an enqueue's end has the entry's id, so its
   start could be another's if marks were lost. #}
{% macro asked(points) -%}
SELECT
  point.* EXCLUDE (thread_id, at_ns),
  -- The thread that asked for it.
  CASE WHEN point.at_ns <= entry.end_ns THEN entry.enqueue_thread_id ELSE point.thread_id END
    AS thread_id,
  -- When it did so.
  CASE
    WHEN point.at_ns <= entry.end_ns THEN greatest(entry.enqueue_start_ns, entry.enqueue_end_ns - 1)
    ELSE point.at_ns
  END AS asked_ns
FROM {{ points }} AS point
ASOF LEFT JOIN (
  FROM {{ ref('sources.torch_npu.queue.entries') }} WHERE enqueue_index IS NOT NULL AND NOT is_spliced
) AS entry
  ON point.capture_id = entry.capture_id
  AND point.thread_id = entry.thread_id
  AND point.at_ns >= entry.start_ns
{%- endmacro %}

{# A key of the Python tracer, above those that are ids of texts. #}
{% macro older_module_key(row) -%}
(({{ row }}.address_id::BIGINT + 2 << 32) + {{ row }}.class_name_id)::UBIGINT
{%- endmacro %}

{# The framework's spans are one family of the trace, with their own kind in the bits above. #}
{% macro span_id(kind, index) -%}
{{ trace.span_id('torch', '(%s * 8 + %d)' % (index, SPAN_KINDS.index(kind))) }}
{%- endmacro %}
