{# Whether a number is in any of the ranges. With none, every number is. #}
{% macro is_within(number, ranges) -%}
({% for first, last in ranges %}
{{ ' OR ' if not loop.first }}{{ number }} BETWEEN {{ first }} AND {{ last }}
{%- else %}true{% endfor %})
{%- endmacro %}
