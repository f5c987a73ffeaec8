{# Users' text as the name of a file or a folder, on any system. #}
{# A long one loses its middle: the vendor's tools know a folder by the ends of its name. #}
{% macro safe_name(text) -%}
regexp_replace(
  regexp_replace({{ text }}, '^\.|^$|[\x00-\x1f/\\:*?"<>|]', '_', 'g'), '^(.{36}).+(.{36})$', '\1\2'
)
{%- endmacro %}

{# Enough of a path to know a capture by, without the home folder of whoever loaded it. #}
{% macro last_folders(path) -%}
regexp_extract({{ path }}, '([^/\\]+[/\\]){0,2}[^/\\]+$')
{%- endmacro %}
