-- The frequency of each launch's cores. No file names the chip, but cycles and times that are both
-- given show which of the simulator's frequencies it had.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
-- Storage: stored.
-- Needs: raw.simulator_launches.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{# The CSV files round to 0.01 us, and two frequencies differ by 2.7% at least. #}
{% set LEAST_US, MOST_ERROR, USUAL_MHZ = 1, 0.012, 1850 %}
WITH
  options AS (
    {{ launches.options(ref('raw.captures')) }}
  ),

  socs AS (
    {{ launches.socs('options', ref('data.socs')) }}
  ),

  -- A core's own trace draws the setting of a flag as one cycle, and does not round that.
  readings AS (
    SELECT {{ instructions.LAUNCH }}, cycles / running_us AS mhz
    FROM {{ ref('sources.simulator.stated_instructions') }}
    WHERE running_us >= {{ LEAST_US }}
    UNION ALL
    SELECT
      {{ instructions.LAUNCH }},
      CASE
        WHEN flag_operands = '' AND total_us >= execution_count * {{ LEAST_US / 10 }}
          THEN stated_cycles / total_us
        WHEN name = 'SET_FLAG' AND abs(longest_us - round(longest_us, 3)) > 1e-5 THEN 1 / longest_us
      END
    FROM {{ ref('sources.simulator.traces.kinds') }}
  ),

  -- Executions that overlap read too high, and so can fit another chip.
  votes AS (
    SELECT {{ instructions.LAUNCH }}, rated_mhz, count(*) AS vote_count
    FROM readings
    JOIN (SELECT DISTINCT rated_mhz FROM {{ ref('data.socs') }}) AS chip
      ON abs(mhz / rated_mhz - 1) <= {{ MOST_ERROR }}
    GROUP BY ALL
  ),

  shown AS (
    SELECT {{ instructions.LAUNCH }}, arg_max(rated_mhz, (vote_count, -rated_mhz)) AS shown_mhz
    FROM votes
    GROUP BY ALL
  )

SELECT
  launch.*, wanted_names, chosen_blocks, soc_version, chip,
  coalesce(cores, cube_cores) AS cube_core_count,
  coalesce(given_mhz, rated_mhz, shown_mhz, {{ USUAL_MHZ }})::DOUBLE AS core_mhz,
  CASE
    WHEN given_mhz IS NOT NULL THEN 'option'
    WHEN rated_mhz IS NOT NULL THEN 'chip'
    WHEN shown_mhz IS NOT NULL THEN 'vendor_files'
    ELSE 'default'
  END AS core_mhz_source
FROM {{ ref('raw.simulator_launches') }} AS launch
JOIN options USING (capture_id)
LEFT JOIN socs USING (soc_version)
LEFT JOIN shown USING ({{ instructions.LAUNCH }})
