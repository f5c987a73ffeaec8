{# Cells of PyTorch's reports. #}
{% import 'macros/units.sql' as units %}

{# Microseconds in their shortest form. A sum of nothing is a plain 0. #}
{% macro micros(ns) -%}
{% if options.format == 'csv' %}
coalesce((({{ ns }}) / 1000)::VARCHAR, '0')
{%- else %}
coalesce({{ ns }}, 0) / 1000
{%- endif %}
{%- endmacro %}

{% macro megabytes(bytes) -%}
{{ units.kilobytes(bytes) }} / 1024
{%- endmacro %}

{# Each step's id for the times in its window, from rows of model.step_windows in time order. It
   halves the rows at each level, and needs no join, which would lose the order of the rows. #}
{% macro step_at(ns, windows) -%}
{% if windows | length == 1 %}
CASE WHEN {{ ns }} BETWEEN {{ windows[0].start_ns }} AND {{ windows[0].end_ns - 1 }}
    THEN {{ windows[0].step | literal }} END
{%- else %}
{% set half = windows | length // 2 %}
CASE WHEN {{ ns }} < {{ windows[half].start_ns }}
    THEN {{ step_at(ns, windows[:half]) }}
    ELSE {{ step_at(ns, windows[half:]) }} END
{%- endif %}
{%- endmacro %}
