{# A row of data/thresholds.csv. The catalogue puts its value in place of this mark. #}
{% macro threshold(rule, name) -%}
{{ '\0' ~ rule ~ '.' ~ name ~ '\0' }}
{%- endmacro %}
