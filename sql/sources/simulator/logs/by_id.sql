-- An A5 numbers its executions, since those of one address can overtake each other.
-- Grain: one row per number in a log.
-- Key: none.
-- Needs: raw.simulator_ticks.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  ticks AS (
    {{ instructions.ticks('id') }}
  )

SELECT
  capture_id, timeline_id,
  min(text_id) FILTER (NOT is_end) AS text_id,
  min(tick) FILTER (NOT is_end) AS start_tick,
  min(tick) FILTER (is_end) AS end_tick
FROM ticks
GROUP BY capture_id, timeline_id, execution_id, address
