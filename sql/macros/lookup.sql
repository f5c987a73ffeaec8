{# Names for numbers. One that has no name stands for itself, in decimal. #}

{% macro enum_name(enum, code, otherwise=none) -%}
coalesce(
    (
      SELECT entry.name FROM {{ ref('data.enums') }} AS entry
      WHERE entry.enum_name = '{{ enum }}' AND entry.code = {{ code }}
    ),
    {{ otherwise or '(' ~ code ~ ')::VARCHAR' }}
  )
{%- endmacro %}
