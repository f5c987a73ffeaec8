{# The host's dictionaries. A number that has no name stands for itself, in decimal. #}

{% macro text(row, hash) -%}
coalesce(
    (
      SELECT entry.text FROM {{ ref('sources.msprof.metadata.strings') }} AS entry
      WHERE entry.capture_id = {{ row }}.capture_id AND entry.hash = {{ row }}.{{ hash }}
    ),
    nullif({{ row }}.{{ hash }}, 0)::VARCHAR
  )
{%- endmacro %}

{% macro type_name(row, level, type) -%}
coalesce(
    (
      SELECT entry.name FROM {{ ref('sources.msprof.metadata.type_names') }} AS entry
      WHERE entry.capture_id = {{ row }}.capture_id
        AND entry.level = {{ level }}
        AND entry.type = {{ row }}.{{ type }}
    ),
    {{ row }}.{{ type }}::VARCHAR
  )
{%- endmacro %}

{# A dictionary's line without what editors and padding add: a BOM, a CR, NULs, spaces. #}
{% macro clean_line(line) -%}
trim({{ line }}, chr(65279) || chr(13) || chr(0) || ' ')
{%- endmacro %}
