-- How busy each pipe was over all of a launch's blocks, whatever it was read from.
-- Into: core.pipe_loads.
-- Needs: core.block_cycles.
SELECT
  capture_id, launch_number, core, pipe,
  coalesce(sum(known_cycles) FILTER (category IN ('work', 'conflict')), 0) AS busy_cycles,
  sum(known_cycles) AS cycles
FROM {{ ref('derived.launches.stall_totals') }}
WHERE is_leading AND is_launch_counted AND known_cycles IS NOT NULL
  AND pipe IN (SELECT pipe FROM {{ ref('data.stall_counters') }})
GROUP BY ALL
