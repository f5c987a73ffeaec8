-- The counters of data/stall_counters.csv, from the times and ratios of every block.
-- Into: core.block_cycles.
-- Needs: sources.op_reports.measures.
{% set BLOCK = 'capture_id, launch_number, block_id, core, sub_block_id' %}
WITH
  counts AS (
    SELECT
      {{ BLOCK }}, block.is_chosen, pipe, cause, waits_for, flag_id,
      block.cycles AS core_cycles,
      value * CASE unit WHEN 'ratio' THEN span_ns ELSE 1 END AS counted_ns,
      round(counted_ns * core_cycles / nullif(time_ns, 0)) AS cycles
    FROM {{ ref('sources.op_reports.measures') }} AS measure
    JOIN {{ ref('data.stall_counters') }} AS counter USING (metric)
    JOIN {{ ref('sources.op_reports.blocks') }} AS block USING ({{ BLOCK }})
    WHERE cause = 'busy' OR value > 0
  )

SELECT
  {{ BLOCK }}, is_chosen, core_cycles, pipe,
  sum(cycles) FILTER (cause = 'busy') AS busy_cycles,
  sum(cycles) FILTER (cause = 'issuing') AS issuing_cycles,
  list({'cause': cause, 'waits_for': waits_for, 'flag_id': flag_id, 'cycles': cycles}
    ORDER BY cause, waits_for, flag_id, cycles) FILTER (cause NOT IN ('busy', 'issuing')) AS stalls
FROM counts
GROUP BY ALL
