-- For how long work and each wait held each pipe.
-- Into: core.block_cycles.
-- Needs: sources.simulator.sums.
{% set CORE = 'capture_id, launch_number, block_id, core, sub_block_id, is_chosen, core_cycles' %}
WITH
  held AS (
    SELECT
      {{ CORE }}, pipe, flag_pipe AS waits_for, flag_id, held_cycles,
      replace(role, 'work', 'busy') AS cause
    FROM {{ ref('sources.simulator.core_sums') }}
    WHERE held_cycles > 0
  ),

  -- As a device's counter has them.
  scalar_waits AS (
    SELECT {{ CORE }}, pipe, 'busy' AS cause, held_cycles
    FROM held
    WHERE pipe = 'scalar' AND cause = 'cross_core_flag'
  ),

  -- A pipe that ran nothing is known to have been idle.
  usual_pipes AS (
    SELECT {{ CORE }}, pipe, cause, 0 AS held_cycles
    FROM (SELECT DISTINCT {{ CORE }} FROM held) AS timed
    JOIN {{ ref('data.block_formulas') }} AS formula ON cores IN (core, 'both') OR core = 'core'
    JOIN {{ ref('data.stall_counters') }} AS counter USING (metric)
    WHERE cause = 'busy'
  )

SELECT {{ CORE }}, pipe, cause, waits_for, flag_id, sum(held_cycles) AS cycles
FROM (FROM held UNION ALL BY NAME FROM scalar_waits UNION ALL BY NAME FROM usual_pipes)
GROUP BY ALL
