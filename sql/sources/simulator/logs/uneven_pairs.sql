-- The executions of the other addresses. The hardware logs some instructions in parts, a few ticks
-- apart, and the last part counts. But a hole in a log would put all later lines out of step, so
-- there each start goes with the end that follows it at once.
-- Grain: one row per start or end that is left.
-- Key: none.
-- Needs: sources.simulator.logs.uneven_addresses.
{% set ADDRESS = 'capture_id, timeline_id, address' %}
{% set END_GAP, START_GAP = 8, 1 %}
WITH
  ticks AS (
    SELECT
      {{ ADDRESS }}, tick, text_id, is_end, has_hole, start_count, end_count,
      lead(tick) OVER (PARTITION BY {{ ADDRESS }}, is_end ORDER BY tick) - tick AS gap
    FROM {{ ref('sources.simulator.logs.ticks') }} AS line
    JOIN {{ ref('sources.simulator.logs.uneven_addresses') }} AS uneven
      USING ({{ ADDRESS }}, has_hole)
  ),

  whole_ends AS (
    SELECT *, sum(is_end::INTEGER) OVER (PARTITION BY {{ ADDRESS }}) AS whole_end_count
    FROM ticks
    WHERE (is_end AND NOT has_hole AND end_count > start_count AND gap <= {{ END_GAP }}) IS NOT TRUE
  ),

  numbered AS (
    SELECT
      *,
      CASE
        WHEN has_hole THEN sum(1 - is_end::INTEGER) OVER (
          PARTITION BY {{ ADDRESS }} ORDER BY tick, is_end ROWS UNBOUNDED PRECEDING
        )
        ELSE row_number() OVER (PARTITION BY {{ ADDRESS }}, is_end ORDER BY tick)
      END AS number
    FROM whole_ends
    WHERE (NOT (is_end OR has_hole) AND start_count > whole_end_count AND gap = {{ START_GAP }})
      IS NOT TRUE
  )

SELECT
  capture_id, timeline_id,
  min(text_id) FILTER (NOT is_end) AS text_id,
  min(tick) FILTER (NOT is_end) AS start_tick,
  min(tick) FILTER (is_end) AS end_tick
FROM numbered
GROUP BY {{ ADDRESS }}, number
