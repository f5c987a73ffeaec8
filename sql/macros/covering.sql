{# What is open at each row of a sweep, whether or not the spans nest.

   A span hands its values to every position that it covers. A long one hands them to whole blocks
   of positions at once, so that deep nesting is not quadratic. #}
{% set BLOCK = 256 %}

{# `spans` has the `position` of each one's beginning, and the `last_position` that it covers. Each
   of `values` is a column of it: NULL, or a number below 2^32, as the cast makes sure. Every row of
   `places` gets the value of the latest span around it that has one, as `outer_<value>`, and their
   count, as `<value>_count`. #}
{% macro innermost(places, spans, values, counted=[]) -%}
WITH
  split AS (
    SELECT
      *,
      least((position // {{ BLOCK }} + 1) * {{ BLOCK }}, last_position + 1) AS blocks_begin,
      greatest((last_position + 1) // {{ BLOCK }} * {{ BLOCK }}, blocks_begin) AS blocks_end
    FROM {{ spans }}
    WHERE last_position > position
  ),

  slots AS (
    SELECT
      capture_id,
      {% for value in values %}
      position << 32 | {{ value }}::UINTEGER AS {{ value }},
      {% endfor %}
      unnest(list_concat(
        range(position + 1, blocks_begin),
        range(blocks_end, last_position + 1),
        range(-1 - blocks_begin // {{ BLOCK }}, -1 - blocks_end // {{ BLOCK }}, -1)
      )) AS slot
    FROM split
  ),

  latest AS MATERIALIZED (
    SELECT
      capture_id,
      slot,
      {% for value in counted %}
      count({{ value }}) AS {{ value }}_count,
      {% endfor %}
      {% for value in values %}
      max({{ value }}) AS {{ value }},
      {% endfor %}
    FROM slots
    GROUP BY capture_id, slot
  )

SELECT
  place.*,
  {% for value in counted %}
  coalesce(own.{{ value }}_count, 0) + coalesce(block.{{ value }}_count, 0)
    AS {{ value }}_count,
  {% endfor %}
  {% for value in values %}
  greatest(own.{{ value }}, block.{{ value }}) & {{ 2 ** 32 - 1 }} AS outer_{{ value }},
  {% endfor %}
FROM {{ places }} AS place
LEFT JOIN latest AS own ON place.capture_id = own.capture_id AND place.position = own.slot
LEFT JOIN (FROM latest WHERE slot < 0) AS block
  ON place.capture_id = block.capture_id AND -1 - place.position // {{ BLOCK }} = block.slot
{%- endmacro %}
