-- The cores of each launch that has them all. A run can be parsed for a few cores only, and those
-- say nothing of how the work was shared.
-- Into: core.core_loads.
-- Needs: sources.simulator.sums.
WITH
  loads AS (
    SELECT
      capture_id, launch_number, block_id, core, sub_block_id, is_chosen, is_whole,
      core_cycles AS cycles,
      coalesce(sum(held_cycles) FILTER (pipe IN ('cube', 'vec') AND role = 'work'), 0)
        AS arithmetic_cycles
    FROM {{ ref('sources.simulator.core_sums') }}
    GROUP BY ALL
  ),

  untimed AS (
    SELECT capture_id, launch_number
    FROM {{ ref('sources.simulator.stated_instructions') }} AS stated
    ANTI JOIN {{ ref('sources.simulator.cores') }} AS timed
      USING (capture_id, launch_number, core_name)
  )

SELECT loads.* EXCLUDE (is_whole)
FROM loads
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
ANTI JOIN untimed USING (capture_id, launch_number)
WINDOW same_kind AS (PARTITION BY capture_id, launch_number, core)
QUALIFY bool_and(is_whole) OVER same_kind
  AND count(*) OVER same_kind
  >= CASE WHEN block_dim > 0 THEN least(block_dim, core_count) ELSE 2 END
