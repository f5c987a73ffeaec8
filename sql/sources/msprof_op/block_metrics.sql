-- The formulas of data/block_formulas.csv, for each chosen block.
-- Into: core.block_metrics.
-- Storage: view.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
{% set METRICS = formulas.metrics() %}
WITH
  blocks AS (
    {{ terms.block_terms(METRICS | sum(attribute='expressions', start=[])) }}
  ),

  metrics AS (
    SELECT
      {{ blocks.BLOCK }},
      kernel_name,
      unnest(CASE
        {% for of_core in METRICS %}
        WHEN family = '{{ of_core.family }}' AND core = '{{ of_core.core }}' THEN [
          {{ of_core.names | map('literal') | join(',\n') | indent(10) }}
        ]
        {% endfor %}
      END) AS metric,
      unnest(CASE
        {% for of_core in METRICS %}
        WHEN family = '{{ of_core.family }}' AND core = '{{ of_core.core }}' THEN [
          {{ of_core.expressions | join(',\n') | indent(10) }}
        ]
        {% endfor %}
      END) AS value
    FROM blocks
    WHERE {{ launches.is_chosen('chosen_blocks', 'block_id') }}
  ),

  kinds AS (
    SELECT DISTINCT metric, metric_group, unit
    FROM {{ ref('data.block_formulas') }} AS formula
    JOIN {{ ref('data.metric_forms') }} AS forms USING (form)
  )

SELECT {{ blocks.BLOCK }}, kernel_name, metric_group, metric, value, unit
FROM metrics
JOIN kinds USING (metric)
