-- Signs that two devices ran different models or inputs: the share of the operators' time, on the
-- side where it is greater, that has no like on the other.
-- Grain: one row.
{% macro lone_ratio() -%}
greatest(
      sum(base_ns) FILTER (status <> 'matched') / nullif(sum(base_ns), 0),
      sum(new_ns) FILTER (status <> 'matched') / nullif(sum(new_ns), 0),
      CASE WHEN count(*) > 0 THEN 0 END
    )
{%- endmacro %}
WITH
  -- The first argument is enough to show another batch size or precision.
  inputs AS (
    SELECT
      work.side, op,
      split_part(types.text, ';', 1) || ' [' || split_part(shapes.text, ';', 1) || ']' AS input,
      sum(duration_ns * weight) AS total_ns
    FROM {{ ref('commands.diff.operator_work') }} AS work
    {% for name in ('shapes', 'types') %}
    JOIN {{ ref('core.texts') }} AS {{ name }}
      ON work.side = {{ name }}.side
      AND work.capture_id = {{ name }}.capture_id
      AND work.input_{{ name }}_id = {{ name }}.text_id
    {% endfor %}
    WHERE regexp_matches(shapes.text, '^\d')
    GROUP BY ALL
  ),

  shared AS (
    SELECT *, count(*) OVER (PARTITION BY op, input) = 1 AS is_lone
    FROM inputs
    QUALIFY count(DISTINCT side) OVER (PARTITION BY op) = 2
  ),

  example AS (
    SELECT
      op,
      arg_max(input, total_ns) FILTER (side = 'base') AS base,
      arg_max(input, total_ns) FILTER (side = 'new') AS new
    FROM shared
    GROUP BY op
    HAVING base <> new
    ORDER BY sum(total_ns) DESC, op
    LIMIT 1
  )

SELECT
  (
    SELECT {{ lone_ratio() }} FROM {{ ref('commands.diff.ops') }} WHERE kind = 'compute'
  ) AS operator_ratio,
  (
    SELECT {{ lone_ratio() }} FROM {{ ref('commands.diff.modules') }} WHERE module IS NOT NULL
  ) AS module_ratio,
  (SELECT sum(total_ns) FILTER (is_lone) / nullif(sum(total_ns), 0) FROM shared) AS input_ratio,
  (SELECT op || ' has input ' || base || ' in BASE and ' || new || ' in NEW' FROM example)
    AS example
