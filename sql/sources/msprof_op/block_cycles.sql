-- The counters of data/stall_counters.csv, for every block.
-- Into: core.block_cycles.
-- Storage: view.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
{% set COUNTERS = table('stall_counters') %}
{% set COUNTED = formulas.operands(COUNTERS | map(attribute='metric')) %}
{% macro total(counters, cause, counts) -%}
({% for row in counters if row.cause == cause %}{{ counts[row.metric] }}{{ ' + ' if not loop.last }}
{%- else %}NULL{% endfor %})::DOUBLE
{%- endmacro %}
WITH
  blocks AS (
    {{ terms.block_terms(COUNTED | sum(attribute='expressions', start=[])) }}
  ),

  pipes AS (
    SELECT
      {{ blocks.BLOCK }},
      {{ launches.is_chosen('chosen_blocks', 'block_id') }} AS is_chosen,
      cycles AS core_cycles,
      -- The flags' counters take two passes of their own, which can be lost.
      e1780 + e1792 IS NOT NULL AS has_flags,
      unnest(CASE
        {% for of_core in COUNTED %}
        {% set counts = of_core.by_name %}
        {% set own = COUNTERS | selectattr('metric', 'in', counts) %}
        WHEN family = '{{ of_core.family }}' AND core = '{{ of_core.core }}' THEN [
          {% for pipe, counters in own | groupby('pipe') %}
          {
            'pipe': '{{ pipe }}',
            'busy': {{ total(counters, 'busy', counts) }},
            'issuing': {{ total(counters, 'issuing', counts) }},
            'stalls': [
              {% for row in counters if row.cause not in ('busy', 'issuing') %}
              {
                'cause': '{{ row.cause }}',
                'waits_for': nullif('{{ row.waits_for }}', ''),
                'flag_id': {{ row.flag_id or 'NULL' }}::INTEGER,
                'cycles': {{ counts[row.metric] }}
              }{{ ',' if not loop.last }}
              {% endfor %}
            ]
          }{{ ',' if not loop.last }}
          {% endfor %}
        ]
        {% endfor %}
      END) AS counted
    FROM blocks
  )

SELECT
  {{ blocks.BLOCK }}, is_chosen, core_cycles,
  counted.pipe,
  counted.busy AS busy_cycles,
  CASE WHEN has_flags THEN nullif(counted.issuing, 0) END AS issuing_cycles,
  counted.stalls
FROM pipes
