{# The vendor's units, which are powers of two. #}

{% macro kilobytes(bytes) -%}
(({{ bytes }}) / 1024)
{%- endmacro %}

{% macro megabytes_per_s(gb_per_s) -%}
({{ gb_per_s }} * (1e9 / {{ 2 ** 20 }}))
{%- endmacro %}
