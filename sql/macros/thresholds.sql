{# A value of data/thresholds.csv. As a constant it costs the planner nothing. #}
{% macro threshold(rule, name) -%}
{% set rows = table('thresholds') | selectattr('rule', 'eq', rule) %}
{{ dict(rows | groupby('name'))[name][0].value }}
{%- endmacro %}
