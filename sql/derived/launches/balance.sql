-- How evenly the cores of each kind shared a launch. Cores that wait for each other all take the
-- same cycles, so their work is compared too: the arithmetic, or with little of it, the bytes.
-- Grain: one row per launch and kind of core.
-- Key: capture_id, launch_number, core.
{% from 'macros/thresholds.sql' import threshold %}
{% macro spread(value) -%}
CASE WHEN count({{ value }}) = count(*) AND sum({{ value }}) > 0 THEN {
        'ratio': max({{ value }}) / avg({{ value }}) - 1,
        'block_id': arg_max(block_id, ({{ value }}, -block_id::BIGINT))
      } END
{%- endmacro %}
WITH
  spreads AS (
    SELECT
      capture_id, launch_number, core,
      max(cycles) AS most_cycles,
      max(arithmetic_cycles) / nullif(most_cycles, 0) AS arithmetic_ratio,
      {{ spread('cycles') }} AS of_cycles,
      {{ spread('arithmetic_cycles') }} AS of_arithmetic,
      {{ spread('moved_bytes') }} AS of_bytes
    FROM {{ ref('core.core_loads') }}
    GROUP BY capture_id, launch_number, core
  )

SELECT
  capture_id, launch_number, core, most_cycles, of_cycles,
  CASE
    WHEN arithmetic_ratio >= {{ threshold('unbalanced_cores', 'arithmetic_ratio') }}
      THEN 'arithmetic'
    WHEN arithmetic_ratio IS NOT NULL THEN 'bytes'
  END AS work,
  CASE work WHEN 'arithmetic' THEN of_arithmetic WHEN 'bytes' THEN of_bytes END AS of_work
FROM spreads
