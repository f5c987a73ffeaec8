{# What the folders of a capture's path say about it. #}
{% import 'macros/columns.sql' as columns %}
{% set PROFILERS_OWN = table('name_words') | selectattr('role', 'eq', 'profilers_folder')
  | map(attribute='pattern') | join('|') %}

{# As a list. An archive counts as a folder of its name. #}
{% macro parts(path) -%}
[
        regexp_replace(part, '\.(zip|tgz|tbz2|txz|tar(\.\w+)?)$', '')
        FOR part IN regexp_split_to_array({{ path }}, '[/\\]') IF part NOT IN ('', '.')
      ]
{%- endmacro %}

{# Those of the parts that somebody chose, and not the profiler. #}
{% macro chosen(parts) -%}
[part FOR part IN {{ parts }} IF NOT regexp_full_match(part, '{{ PROFILERS_OWN }}')]
{%- endmacro %}

{# The local time in the last of the folders that has one. #}
{% macro named_at(path) -%}
{% set STAMP = '((?:19|20)[0-9]{8}[0-5][0-9][0-5][0-9](?:[0-9]{3})?)' %}
{% set FOLDER = '(?:OPPROF_' ~ STAMP ~ '|PROF_[0-9]+_' ~ STAMP ~ ')(?:_[^/]*)?|[^/]*_' ~ STAMP
  ~ '_ascend_(?:pt|ms)' %}
try_strptime(
    rpad(
      nullif(regexp_replace(
        '/' || replace({{ path }}, '\', '/'), '^.*/(?:{{ FOLDER }})(?:/.*)?$|^.*$', '\1\2\3'
      ), ''),
      17, '0'
    ),
    '%Y%m%d%H%M%S%g'
  )::TIMESTAMP
{%- endmacro %}

{# When a capture began, by its process's clock or else by its folder's name. #}
{% macro captured_at(capture, process) -%}
coalesce(
    {{ columns.timestamp(process ~ '.start_ns') }},
    {{ named_at(capture ~ ".path || '/' || " ~ capture ~ '.name') }}
  )
{%- endmacro %}

{# An aggregate over rows of `captures`. A local time counts only where none is in UTC. #}
{% macro earliest(capture, counts='true') -%}
coalesce(
    min({{ capture }}.captured_at) FILTER ({{ counts }} AND {{ capture }}.start_ns IS NOT NULL),
    min({{ capture }}.captured_at) FILTER ({{ capture }}.start_ns IS NULL)
  )
{%- endmacro %}

{# Whether that one is a local time. #}
{% macro is_local(capture, counts='true') -%}
count({{ capture }}.start_ns) FILTER ({{ counts }}) = 0
    AND count({{ capture }}.captured_at) FILTER ({{ capture }}.start_ns IS NULL) > 0
{%- endmacro %}
