-- The metrics of the vendor's operator reports, for each block. A mix kernel's ratios and
-- bandwidths are over the launch's exact duration, and others over the block's own time.
-- Grain: one row per block, core and metric of its chip.
-- Key: launch_key, block_id, core, sub_block_id, metric.
-- Version: 1.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'macros/columns.sql' as columns %}
{% import 'sources/msprof_op/macros/formulas.sql' as formulas %}
{% set FORMULAS, BOTH = table('block_formulas'), 'both' %}
{% set CORES = [
  ('910B', 'cube'), ('910B', 'vector'), ('310P', 'core'), ('A5', 'cube'), ('A5', 'vector'),
] %}
{# A list for each kind of core, with what the caller makes of each of its formulas. #}
{% macro for_each_formula() -%}
unnest(CASE
        {% for family, core in CORES %}
        WHEN family = '{{ family }}' AND core = '{{ core }}' THEN [
          {% for row in FORMULAS if row[family] and (core == 'core' or row.cores in (core, BOTH)) %}
          {{ caller(row, family) }},
          {% endfor %}
        ]
        {% endfor %}
      END)
{%- endmacro %}
WITH
  metrics AS (
    SELECT
      {{ blocks.BLOCK }},
      kernel_name,
      {% call(row, family) for_each_formula() %}'{{ row.metric }}'{% endcall %} AS metric,
      {% call(row, family) for_each_formula() %}{{ formulas.metric(row, family) }}{% endcall %}
        AS value
    FROM {{ ref('sources.msprof_op.analysis.block_terms') }}
    WHERE {{ blocks.is_chosen() }}
  ),

  kinds AS (
    SELECT DISTINCT metric, metric_group, unit
    FROM {{ ref('data.block_formulas') }} AS formula
    JOIN {{ ref('data.metric_forms') }} AS forms USING (form)
  )

SELECT
  {{ columns.operator_launch('metrics') }},
  {{ columns.block('metrics') }},
  -- The first of the vendor's reports that has it, such as `PipeUtilization`.
  kinds.metric_group,
  -- The vendor's header in lower case, without prefix or unit: `time`, `vec_ratio`, `gm_to_ub_bw`.
  metric,
  -- Its value; NULL if a counter was not collected, or if it would divide by 0.
  metrics.value,
  -- `ns`, `cycles`, `ratio`, `count`, `bytes` or `GiB/s`. A ratio is never a percentage.
  kinds.unit
FROM metrics
JOIN kinds USING (metric)
