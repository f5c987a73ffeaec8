-- For how long work and each wait held each pipe.
-- Into: core.block_cycles.
-- Needs: sources.simulator.sums.
{% set CORE = 'capture_id, launch_number, block_id, core, sub_block_id, is_chosen, core_cycles' %}
WITH
  held AS (
    SELECT
      {{ CORE }}, pipe, flag_pipe AS waits_for, flag_id, held_cycles AS cycles,
      replace(role, 'work', 'busy') AS cause
    FROM {{ ref('sources.simulator.core_sums') }}
    WHERE held_cycles > 0 AND NOT is_cut
  ),

  -- A pipe that ran nothing is known to have been idle.
  usual_pipes AS (
    SELECT {{ CORE }}, pipe, cause, 0 AS cycles
    FROM (SELECT DISTINCT {{ CORE }} FROM held) AS timed
    JOIN {{ ref('data.block_formulas') }} AS formula ON cores IN (core, 'both') OR core = 'core'
    JOIN {{ ref('data.stall_counters') }} AS counter USING (metric)
    WHERE cause = 'busy'
  )

SELECT
  {{ CORE }}, pipe,
  -- As a device's counter has them.
  coalesce(sum(cycles) FILTER (cause = 'busy' OR (pipe, cause) = ('scalar', 'cross_core_flag')), 0)
    AS busy_cycles,
  list({'cause': cause, 'waits_for': waits_for, 'flag_id': flag_id, 'cycles': cycles}
    ORDER BY cause, waits_for, flag_id, cycles) FILTER (cause <> 'busy') AS stalls
FROM (FROM held UNION ALL BY NAME FROM usual_pipes)
GROUP BY ALL
