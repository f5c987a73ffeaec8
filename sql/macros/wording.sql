{# Numbers as the evidence of a finding gives them. #}

{% macro time(ns) -%}
CASE
    WHEN {{ ns }} >= 1e9 THEN printf('%.2f s', ({{ ns }}) / 1e9)
    WHEN {{ ns }} >= 1e6 THEN printf('%.2f ms', ({{ ns }}) / 1e6)
    ELSE printf('%.1f µs', ({{ ns }}) / 1e3)
  END
{%- endmacro %}

{% macro percent(ratio) -%}
printf('%.0f%%', 100::DOUBLE * ({{ ratio }}))
{%- endmacro %}

{% macro counted(count, noun, plural=none) -%}
format('{:,} ', ({{ count }})::BIGINT)
    || CASE {{ count }} WHEN 1 THEN '{{ noun }}' ELSE '{{ plural or noun ~ 's' }}' END
{%- endmacro %}
