-- The n-th start of an address goes with its n-th end.
-- Grain: one row per start or pair.
-- Key: none.
-- Needs: raw.simulator_ticks.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{# An instruction that the hardware splits is logged in parts, at most so many ticks apart. #}
{% set END_GAP, START_GAP = 8, 1 %}
WITH
  ticks AS (
    {{ instructions.ticks('order') }}
  ),

  lists AS (
    SELECT
      capture_id, timeline_id,
      list_sort(list({{ instructions.tagged('tick') }}) FILTER (NOT is_end)) AS starts,
      list_sort(list(tick) FILTER (is_end)) AS ends
    FROM ticks
    GROUP BY capture_id, timeline_id, address
  ),

  -- Of the parts of one execution, the last counts.
  merged AS (
    SELECT
      capture_id, timeline_id,
      CASE
        WHEN len(ends) > len(starts) THEN [
          pair[1] FOR pair IN list_zip(ends, ends[2:])
          IF (pair[2] - pair[1] > {{ END_GAP }}) IS NOT FALSE
        ]
        ELSE ends
      END AS last_ends,
      starts
    FROM lists
  ),

  pairs AS (
    SELECT
      capture_id, timeline_id,
      unnest(last_ends) AS end_tick,
      unnest(CASE
        WHEN len(starts) > len(last_ends) THEN [
          pair[1] FOR pair IN list_zip(starts, starts[2:])
          IF ({{ instructions.tick_of('pair[2]') }} - {{ instructions.tick_of('pair[1]') }}
            <> {{ START_GAP }}) IS NOT FALSE
        ]
        ELSE starts
      END) AS start
    FROM merged
  )

SELECT
  capture_id, timeline_id,
  {{ instructions.text_of('start') }} AS text_id,
  {{ instructions.tick_of('start') }} AS start_tick,
  end_tick
FROM pairs
