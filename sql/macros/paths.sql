{# Users' text as the name of a file or a folder, on any system. #}
{% macro safe_name(text) -%}
left(regexp_replace({{ text }}, '^\.|^$|[\x00-\x1f/\\:*?"<>|]', '_', 'g'), 72)
{%- endmacro %}
