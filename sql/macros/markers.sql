{# Whether `--step-marker` names this text: as it stands, as a pattern, or as a pattern whose
   brackets and backslashes are plain text, such as `step[DECODE bs=*]`. #}
{% macro matches(text, pattern) -%}
(
  {{ text }} GLOB {{ pattern }}
  OR {{ text }} GLOB replace(replace({{ pattern }}, '\', '\\'), '[', '\[')
)
{%- endmacro %}
