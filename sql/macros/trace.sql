{# Chrome trace events. #}
{% import 'macros/clock.sql' as clock %}

{% set SORT_INDEXES = {
  'Markers': 6, 'CANN': 7, 'Ascend Hardware': 14, 'AI Core Freq': 15, 'Communication': 16,
  'NPU MEM': 17, 'HCCS': 20, 'HBM': 24, 'Overlap Analysis': 31,
} %}
{% set HOST = 31 %}

{% set OVERLAP_LANES = [
  ('Computing', 'is_computing'),
  ('Communication', 'is_communicating'),
  ('Communication(Not Overlapped)', 'is_communicating AND NOT is_computing'),
  ('Free', 'NOT is_communicating AND NOT is_computing'),
] %}

{# A span's id is its row's own index, with the family of spans in the low bits. #}
{% set FAMILIES = [
  'call', 'task', 'collective', 'collective_task', 'overlap', 'marker', 'step', 'torch',
] %}

{# Which rows of sources.msprof.matching.task_kinds are the ends of arrows. #}
{% set HAS_ARROW = "(is_op OR is_announced AND (is_event OR runtime_type = 'MEMCPY_ASYNC'))" %}

{% macro span_id(family, index) -%}
{{ index }} * 8 + {{ FAMILIES.index(family) }}
{%- endmacro %}

{% macro pid(process, device_id=HOST) -%}
(coalesce(host.pid, 0)::BIGINT << 10 | {{ SORT_INDEXES[process] * 32 }} | {{ device_id }})
{%- endmacro %}

{# A model's iterations have a lane above those of streams. Other steps share the one before. #}
{% set FIRST_MODEL_LANE = 70000 %}

{% macro step_lane(model_id) -%}
{{ FIRST_MODEL_LANE }} + CASE WHEN {{ model_id }} < {{ 2 ** 20 }} THEN {{ model_id }} ELSE -1 END
{%- endmacro %}

{# The query must join sources.msprof.metadata.hosts as `host`. Markers go under the name of the program. #}
{% macro process_name(pid) -%}
CASE {{ pid }} >> 5 & 31
    WHEN {{ SORT_INDEXES['Markers'] }} THEN coalesce(host.process_name, 'Markers')
    {% for name, index in SORT_INDEXES.items() if name != 'Markers' %}
    WHEN {{ index }} THEN '{{ name }}'
    {% endfor %}
  END
{%- endmacro %}

{% macro string(text) -%}
to_json({{ text }})::VARCHAR
{%- endmacro %}

{# The members of a JSON object, as arguments for concat(). Each value must be JSON already. #}
{% macro members(pairs) -%}
{% for key, value in pairs.items() %}
'{{ ',' if not loop.first }}"{{ key }}":', {{ value }}{{ ',\n        ' if not loop.last }}
{%- endfor %}
{%- endmacro %}

{# The columns of every family of spans. The query must join sources.msprof.metadata.hosts as `host`. #}
{% macro span(family, index, process, device_id, tid, name, name_json, start_ns, duration_ns) -%}
host.capture_id,
  -- Identifies the span in its capture.
  {{ span_id(family, index) }} AS span_id,
  -- The process's number in the trace.
  {{ pid(process, device_id) }} AS pid,
  -- The lane's number in its process.
  {{ tid }}::BIGINT AS tid,
  -- The event's name.
  {{ name }} AS name,
  -- The name as JSON, which is rendered once for all the spans that share it.
  {{ name_json }} AS name_json,
  -- When it began.
  {{ start_ns }} AS start_ns,
  -- How long it lasted.
  {{ duration_ns }} AS duration_ns
{%- endmacro %}

{# Where an arrow from `source_ns` ends in the span `target`, and whether it is turned round. #}
{% macro aimed(is_exact) -%}
{% if is_exact %}
target.start_ns AS target_ns,
      false AS is_turned
{%- else %}
source_ns >= greatest(target.start_ns, target.end_ns - 1) AS is_turned,
      CASE
        WHEN is_turned THEN target.start_ns
        ELSE greatest(target.start_ns, source_ns + 1)
      END AS target_ns
{%- endif %}
{%- endmacro %}

{# The metadata events of processes, of lanes, and of the origin of the trace's times. #}
{% macro process_facts(pid, name, labels, sort_index) -%}
SELECT
      capture_id, {{ pid }}, 0::BIGINT AS tid,
      unnest(['process_name', 'process_labels', 'process_sort_index']) AS name,
      unnest([
        json_object('name', {{ name }}),
        json_object('labels', {{ labels }}),
        json_object('sort_index', {{ sort_index }})
      ]) AS args
{%- endmacro %}

{% macro lane_facts(lanes) -%}
SELECT
      capture_id, pid, tid,
      unnest(['thread_name', 'thread_sort_index']),
      unnest([json_object('name', thread_name), json_object('sort_index', home_tid)])
    FROM {{ lanes }}
{%- endmacro %}

{% macro origin_facts(processes) -%}
SELECT
      capture_id, min(pid), 0, 'time_origin',
      json_object('epoch_ns', {{ "'0'" if options.absolute_time else 'origin_ns::VARCHAR' }})
    FROM {{ processes }}
    JOIN {{ ref('derived.trace.origins') }} AS origin USING (capture_id)
    GROUP BY capture_id, origin_ns
{%- endmacro %}

{# The query must join derived.trace.origins as `origin`. #}
{% macro ts(ns) -%}
{% if options.absolute_time %}
'"', {{ clock.epoch_micros(ns) }}, '"'
{%- else %}
{{ clock.micros(ns ~ ' - origin.origin_ns') }}
{%- endif %}
{%- endmacro %}

{# Whether a number is in any of the ranges. With none, every number is. #}
{% macro is_within(number, ranges) -%}
({% for first, last in ranges %}
{{ ' OR ' if not loop.first }}{{ number }} BETWEEN {{ first }} AND {{ last }}
{%- else %}true{% endfor %})
{%- endmacro %}

{# Conditions, each led by AND, for what the export's cut leaves. An uncut trace needs none. #}
{% macro if_kept(row, pid, tid, start_ns=none, end_ns=none) -%}
{% if options.cut.devices or options.cut.lanes %}
  AND EXISTS (
    FROM {{ ref('derived.trace.kept_lanes') }} AS kept
    WHERE kept.capture_id = {{ row }}.capture_id AND kept.pid = {{ row }}.{{ pid }}
      {{ 'AND kept.tid = %s.%s' % (row, tid) if tid }}
  )
{% endif %}
{% if start_ns and (options.cut.window or options.cut.steps) %}
  AND EXISTS (
    FROM {{ ref('derived.trace.kept_times') }} AS kept
    WHERE kept.capture_id = {{ row }}.capture_id
      AND {{ start_ns }} <= kept.to_ns AND {{ end_ns }} >= kept.from_ns
  )
{% endif %}
{%- endmacro %}
