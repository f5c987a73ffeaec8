-- The counters of data/stall_counters.csv, for every block.
-- Into: core.block_cycles.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
{% set COUNTED = formulas.operands(table('stall_counters') | map(attribute='metric')) %}
WITH
  blocks AS (
    {{ terms.block_terms(COUNTED | sum(attribute='expressions', start=[])) }}
  ),

  counts AS (
    SELECT
      {{ blocks.BLOCK }},
      {{ launches.is_chosen('chosen_blocks', 'block_id') }} AS is_chosen,
      cycles AS core_cycles,
      -- The flags' counters take two passes of their own, which can be lost.
      e1780 + e1792 IS NOT NULL AS has_flags,
      {{ blocks.unnested(COUNTED, 'metric', 'counted') | trim }}
    FROM blocks
  )

SELECT
  {{ blocks.BLOCK }}, is_chosen, core_cycles, pipe, cause, waits_for, flag_id,
  sum(counted) AS cycles
FROM counts
JOIN {{ ref('data.stall_counters') }} AS counter USING (metric)
WHERE cause = 'busy' OR (counted > 0 AND (cause <> 'issuing' OR has_flags))
GROUP BY ALL
