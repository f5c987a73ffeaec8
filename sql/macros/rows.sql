{# Numbering and sharing rows. #}

{% macro same(left, right, columns, operator='=') -%}
{% for column in columns %}
{{ '\n    AND ' if not loop.first }}{{ left }}.{{ column }} {{ operator }} {{ right }}.{{ column }}
{%- endfor %}
{%- endmacro %}

{# The join condition that finds a row's interned counterpart. #}
{% macro same_facts(left, right, columns) -%}
{{ same(left, right, ['capture_id'] + columns, 'IS NOT DISTINCT FROM') }}
{%- endmacro %}

{# Each distinct combination of `columns`, with a small id that is the same in every load. #}
{% macro interned(source, columns, id, order) -%}
SELECT
  capture_id,
  -- Numbers the distinct rows of a capture.
  (row_number() OVER (PARTITION BY capture_id ORDER BY min({{ order }})))::INTEGER AS {{ id }},
  {{ columns | join(',\n  ') }}
FROM {{ source }}
GROUP BY capture_id, {{ columns | join(', ') }}
{%- endmacro %}

{# Ranks the rows whose key repeats. Most keys do not, and those rows are spared the sort. #}
{% macro repeats(source, key, index, order) -%}
SELECT
      capture_id,
      {{ index }},
      row_number() OVER (
        PARTITION BY {{ key | join(', ') }} ORDER BY {{ order }}, {{ index }}
      ) AS occurrence,
      occurrence_count
    FROM {{ source }} AS candidate
    JOIN (
      SELECT {{ key | join(', ') }}, count(*) AS occurrence_count
      FROM {{ source }}
      GROUP BY ALL
      HAVING occurrence_count > 1
    ) AS repeated USING ({{ key | join(', ') }})
{%- endmacro %}
