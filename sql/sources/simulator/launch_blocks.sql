-- When each chosen core ran.
-- Into: core.launch_blocks.
-- Needs: sources.simulator.cores.
SELECT
  capture_id, launch_number, kernel_name, block_id, core, sub_block_id,
  CASE WHEN is_whole THEN cycles END AS cycles,
  round((first_tick - origin_tick) * 1000 / core_mhz) AS offset_ns,
  CASE WHEN is_whole THEN round(cycles * 1000 / core_mhz) END AS duration_ns
FROM {{ ref('sources.simulator.cores') }} AS timed
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
WHERE is_chosen
