{# The `column` of the first of these rows of a reference table whose `pattern` is all of `text`. #}
{% macro first_match(rows, column, text) -%}
CASE
    {% for row in rows %}
    WHEN regexp_full_match({{ text }}, {{ row.pattern | literal }}) THEN {{ row[column] | literal }}
    {% endfor %}
  END
{%- endmacro %}
