{# A collective's kind, from its name: the first row of data/collective_kinds.csv that fits. #}
{% macro kind(name) -%}
CASE
    {% for row in table('collective_kinds') %}
    WHEN regexp_matches({{ name }}, {{ row.pattern | literal }}, 'i') THEN '{{ row.kind }}'
    {% endfor %}
  END
{%- endmacro %}
