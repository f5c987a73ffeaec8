{# The profiler counts the captures of a process in the names of their folders. #}
{% macro capture_number(folder) -%}
TRY_CAST(regexp_extract({{ folder }}, '^PROF_(\d{6})_\d{14}', 1) AS INTEGER)
{%- endmacro %}
