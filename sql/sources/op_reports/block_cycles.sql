-- The counters of data/stall_counters.csv, from the times and ratios of every block.
-- Into: core.block_cycles.
-- Needs: sources.op_reports.measures.
SELECT
  capture_id, launch_number, block_id, core, sub_block_id, block.is_chosen,
  block.cycles AS core_cycles,
  pipe, cause, waits_for, flag_id,
  round(
    sum(value * CASE unit WHEN 'ratio' THEN span_ns ELSE 1 END * block.cycles / nullif(time_ns, 0))
  ) AS cycles
FROM {{ ref('sources.op_reports.measures') }} AS measure
JOIN {{ ref('data.stall_counters') }} AS counter USING (metric)
JOIN {{ ref('sources.op_reports.blocks') }} AS block
  USING (capture_id, launch_number, block_id, core, sub_block_id)
WHERE cause = 'busy' OR value > 0
GROUP BY ALL
