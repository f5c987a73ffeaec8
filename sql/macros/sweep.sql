{# A running sum is the costly part of a sweep, so one sum counts all kinds of work, each in its own
   bits. No device runs 2^15 things at once. #}

{% set KINDS, BITS = ['op', 'collective', 'copy', 'unnamed'], 15 %}

{% macro weight(kind) -%}
{{ 2 ** (BITS * KINDS.index(kind)) }}::BIGINT
{%- endmacro %}

{% macro has(total, kind) -%}
({{ total }} >> {{ BITS * KINDS.index(kind) }}) & {{ 2 ** BITS - 1 }} > 0
{%- endmacro %}
