{# Whether `--step-marker` names this text: as it stands, as a pattern, or as a pattern whose
   brackets and backslashes are plain text, such as `step[DECODE bs=*]`. #}
{% macro matches(text, pattern) -%}
(
  {{ text }} GLOB {{ pattern }}
  OR {{ text }} GLOB replace(replace({{ pattern }}, '\', '\\'), '[', '\[')
)
{%- endmacro %}

{# Whether a server gives this name to each of its steps. #}
{% macro is_serving_step(text) -%}
{% set rows = table('phase_markers') | selectattr('begins_step', 'eq', 'true') %}
regexp_full_match({{ text }}, {{ rows | map(attribute='pattern') | join('|') | literal }})
{%- endmacro %}
