{# Chrome trace events. #}

{# What the vendor's trace shows for a model or a sub-task that there is none of. #}
{% set NO_ID = 4294967295 %}

{% set OVERLAP_LANES = [
  ('Computing', 'is_computing'),
  ('Communication', 'is_communicating'),
  ('Communication(Not Overlapped)', 'is_communicating AND NOT is_computing'),
  ('Free', 'NOT is_communicating AND NOT is_computing'),
] %}

{# A span's id is its row's own index, with the family in three bits below. A ninth fails here. #}
{% set FAMILIES = [
  'call', 'task', 'collective', 'collective_task', 'overlap', 'marker', 'step', 'framework',
][:8] %}
{% set FRAMEWORK_FAMILIES = ['range', 'queue', 'call', 'collection', 'arrow', 'system_call'][:8] %}

{% macro span_id(family, index) -%}
{{ index }} * 8 + {{ FAMILIES.index(family) }}
{%- endmacro %}

{% macro framework_span_id(family, index) -%}
({{ index }} * 8 + {{ FRAMEWORK_FAMILIES.index(family) }}) * 8 + {{ FAMILIES.index('framework') }}
{%- endmacro %}

{# The parts of tasks count downwards, in the tasks' family. #}
{% macro task_part_span_id(kind, index) -%}
{{ span_id('task', '(-2 * ' ~ index ~ ' - ' ~ {'phase': 1, 'instruction': 2}[kind] ~ ')') }}
{%- endmacro %}

{# The rows of derived.trace.processes that have this name. #}
{% macro process(name) -%}
(FROM {{ ref('derived.trace.processes') }} WHERE process = '{{ name }}')
{%- endmacro %}

{# A model's iterations have a lane above those of streams. Other steps share the one before. #}
{% set FIRST_MODEL_LANE = 70000 %}

{# That of the tasks whose stream no file names. #}
{% set NO_STREAM_LANE = FIRST_MODEL_LANE - 2 %}

{# The metadata events of derived.trace.notes. #}
{% set NOTES = ['time_origin', 'rank', 'lacks'] %}

{% macro string(text) -%}
to_json({{ text }})::VARCHAR
{%- endmacro %}

{# Puts the ends of `arrows` on the lanes where their spans are drawn. The two clocks can disagree
   by more than a launch takes, and Perfetto drops an arrow that points back in time. Such an arrow
   ends later in its target, or is turned round if the whole target is too early. #}
{% macro placed(arrows) -%}
SELECT
  arrow.* EXCLUDE (source_span_id, target_span_id) REPLACE (
    coalesce(source.extra_tid, source_tid) AS source_tid,
    coalesce(target.extra_tid, target_tid) AS target_tid
  ),
  source_ns >= greatest(target_start_ns, target_end_ns - 1) AS is_turned,
  CASE WHEN is_turned THEN target_start_ns ELSE greatest(target_start_ns, source_ns + 1) END
    AS target_ns
FROM {{ arrows }} AS arrow
{% for end in ('source', 'target') %}
LEFT JOIN {{ ref('derived.trace.displaced_spans') }} AS {{ end }}
  ON arrow.capture_id = {{ end }}.capture_id AND arrow.{{ end }}_span_id = {{ end }}.span_id
{% endfor %}
{%- endmacro %}

{# The two events of each of `arrows`, which are placed. #}
{% macro arrow_ends(arrows) -%}
SELECT
      capture_id, is_framework, name, category, flow_id,
      unnest(CASE WHEN is_turned THEN ['f', 's'] ELSE ['s', 'f'] END) AS phase,
      unnest([source_pid, target_pid]) AS pid,
      unnest([source_tid, target_tid]) AS tid,
      unnest([source_ns, target_ns]) AS start_ns
    FROM {{ arrows }}
{%- endmacro %}
