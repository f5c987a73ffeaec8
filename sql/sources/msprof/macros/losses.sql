{# Guards against lost records. In a capture without any, each reads no row. #}

{% macro of(kinds) -%}
(
      FROM {{ ref('sources.msprof.quality.losses') }}
      WHERE kind IN ({{ kinds | map('literal') | join(', ') }})
    )
{%- endmacro %}

{% macro has_any(row, kinds) -%}
{{ row }}.capture_id IN (SELECT capture_id FROM {{ of(kinds) }})
{%- endmacro %}

{# The rows of a relation in the captures that have such a loss. #}
{% macro only_with(relation, kinds) -%}
(FROM {{ relation }} AS record SEMI JOIN {{ of(kinds) }} AS loss USING (capture_id))
{%- endmacro %}
