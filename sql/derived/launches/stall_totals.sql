-- The stalls of a whole launch.
-- Grain: one row per launch, kind of core, pipe and cause.
-- Key: capture_id, launch_number, core, pipe, cause, waits_for, flag_id.
-- Storage: stored.
-- Needs: core.block_cycles.
{% from 'macros/thresholds.sql' import threshold %}
{% set SIDE = 'capture_id, launch_number, core' %}
WITH
  totals AS MATERIALIZED (
    SELECT
      {{ SIDE }}, pipe, cause, category, waits_for, flag_id,
      max(core_cycles) AS most_cycles,
      -- Such fractions add up exactly, and so alike in any order.
      sum(round(cycles * 1024)) / 1024 AS cycles,
      sum(round(cycles * 1024)) FILTER (is_work_known) / 1024 AS known_cycles
    FROM {{ ref('derived.launches.stalls') }} AS stall
    ANTI JOIN (FROM {{ ref('core.launches') }} WHERE lacks_busiest_cores) AS launch
      USING (capture_id, launch_number)
    GROUP BY ALL
  ),

  sides AS (
    SELECT
      {{ SIDE }},
      max(most_cycles) >= max(max(most_cycles)) OVER (PARTITION BY capture_id, launch_number)
        * {{ threshold('bounding_pipe', 'side_ratio') }} AS is_leading,
      count(known_cycles) FILTER (pipe = 'mte2') > 0 AS is_counted
    FROM totals
    GROUP BY {{ SIDE }}
  ),

  judged AS (
    SELECT
      {{ SIDE }},
      is_leading,
      bool_and(is_counted OR NOT is_leading) OVER (PARTITION BY capture_id, launch_number)
        AS is_launch_counted
    FROM sides
  )

SELECT
  totals.* EXCLUDE (most_cycles),
  sum(cycles) OVER (PARTITION BY {{ SIDE }}, pipe) AS pipe_cycles,
  -- Whether this kind of core ran for much of the launch. One side of a mix kernel may be idle.
  is_leading,
  -- Whether every such kind has its pipes' counters.
  is_launch_counted
FROM totals
JOIN judged USING ({{ SIDE }})
