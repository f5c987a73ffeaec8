{# Microseconds with three exact decimals. #}
{% macro micros(ns) -%}
({{ ns }})::DECIMAL(18, 0) * 0.001
{%- endmacro %}

{# The same for a time since the epoch, as arguments for concat(). printf is twice as slow. #}
{% macro epoch_micros(ns) -%}
({{ ns }}) // 1000, '.', right(({{ ns }})::VARCHAR, 3)
{%- endmacro %}
