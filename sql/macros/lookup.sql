{# Names for numbers. One that has no name stands for itself, in decimal. #}

{# Written out, since a subquery takes longer to plan than all these cases. #}
{% macro enum_name(enum, code, otherwise=none) -%}
CASE {{ code }}
    {% for entry in table('enums') if entry.enum_name == enum %}
    WHEN {{ entry.code }} THEN {{ entry.name | literal }}
    {% endfor %}
    ELSE {{ otherwise or '(' ~ code ~ ')::VARCHAR' }}
  END
{%- endmacro %}
