-- The executions of each instruction, added up. They overlap in a pipe, so each cycle in which the
-- pipe is in use goes to the one that ends next. Work is dealt out alone, and a wait gets what is
-- its own among work and waits. Setting a flag waits for earlier work, and holds nothing.
-- Grain: one row per timeline and kind of instruction.
-- Key: capture_id, timeline_id, text_id.
-- Storage: temporary.
-- Needs: raw.simulator_ticks or raw.simulator_events.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set KIND = 'capture_id, timeline_id, text_id' %}
{% set PIPE = 'capture_id, timeline_id, pipe_number' %}
{# The n-th start and the n-th end of a pipe bound the same time as its executions do. So two sorts
   give their union, several times faster than a running maximum. #}
{% macro held(executions) -%}
SELECT {{ KIND }}, sum(end_tick - greatest(start_tick, earlier_end_tick)) AS cycles
    FROM (
      SELECT
        {{ KIND }}, end_tick,
        CASE
          WHEN lag(pipe_number) OVER () = pipe_number AND lag(timeline_id) OVER () = timeline_id
            AND lag(capture_id) OVER () = capture_id THEN lag(end_tick) OVER ()
        END AS earlier_end_tick
      FROM (
        SELECT {{ PIPE }}, end_tick, text_id FROM executions WHERE {{ executions }} ORDER BY ALL
      )
    ) AS ends
    POSITIONAL JOIN (
      SELECT start_tick FROM executions WHERE {{ executions }} ORDER BY {{ PIPE }}, start_tick
    ) AS starts
    GROUP BY ALL
{%- endmacro %}
WITH
  executions AS MATERIALIZED (
    SELECT
      {{ KIND }}, pipe_number, start_tick, end_tick,
      role = 'work' AS is_work,
      role = 'set' AS is_set
    FROM {{ ref('sources.simulator.executions') }} AS execution
    JOIN {{ ref('sources.simulator.kinds') }} AS kind USING ({{ instructions.LAUNCH }}, text_id)
  ),

  totals AS (
    SELECT
      {{ KIND }}, bool_or(is_work) AS is_work, count(*) AS execution_count,
      sum(end_tick - start_tick)::BIGINT AS cycles,
      min(start_tick) AS first_tick,
      max(end_tick) AS last_tick
    FROM executions
    GROUP BY {{ KIND }}
  ),

  working AS (
    {{ held('is_work') }}
  ),

  waiting AS (
    {{ held('NOT is_set') }}
  )

SELECT
  totals.* EXCLUDE (is_work),
  coalesce(CASE WHEN is_work THEN working.cycles ELSE waiting.cycles END, 0)::BIGINT AS held_cycles
FROM totals
LEFT JOIN working USING ({{ KIND }})
LEFT JOIN waiting USING ({{ KIND }})
