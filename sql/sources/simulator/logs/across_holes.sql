-- A lost line would put all later starts of its address out of step with their ends. So in a log
-- with a hole, such an address has each start go with the end that follows it at once.
-- Grain: one row per start.
-- Key: none.
-- Needs: raw.simulator_ticks.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set ADDRESS = 'capture_id, timeline_id, address' %}
WITH
  ticks AS (
    {{ instructions.ticks('time') }}
  ),

  numbered AS (
    SELECT
      *,
      2 * sum(is_end::INTEGER) OVER (PARTITION BY {{ ADDRESS }})
      = count(*) OVER (PARTITION BY {{ ADDRESS }}) AS is_in_step,
      CASE
        WHEN is_in_step THEN row_number() OVER (PARTITION BY {{ ADDRESS }}, is_end ORDER BY tick)
        ELSE sum(1 - is_end::INTEGER) OVER (
          PARTITION BY {{ ADDRESS }} ORDER BY tick, is_end ROWS UNBOUNDED PRECEDING
        )
      END AS position
    FROM ticks
  )

SELECT
  capture_id, timeline_id,
  min(text_id) FILTER (NOT is_end) AS text_id,
  min(tick) FILTER (NOT is_end) AS start_tick,
  min(tick) FILTER (is_end) AS end_tick
FROM numbered
GROUP BY {{ ADDRESS }}, position
