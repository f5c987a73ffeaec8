-- The cores whose timelines are whole.
-- Into: core.core_loads.
-- Needs: sources.simulator.sums.
SELECT
  capture_id, launch_number, block_id, core, sub_block_id, is_chosen,
  core_cycles AS cycles,
  coalesce(sum(held_cycles) FILTER (pipe IN ('cube', 'vec') AND role = 'work'), 0)
    AS arithmetic_cycles
FROM {{ ref('sources.simulator.core_sums') }}
WHERE is_whole
GROUP BY ALL
