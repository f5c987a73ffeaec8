-- The executions of each instruction, added up. They overlap in a pipe, so each cycle in which the
-- pipe is in use goes to the one that ends next. Work is dealt out alone, and a wait gets what is
-- its own among work and waits. Setting a flag waits for earlier work, and holds nothing.
-- Grain: one row per timeline and kind of instruction.
-- Key: capture_id, timeline_id, text_id.
-- Storage: temporary.
-- Needs: raw.simulator_ticks or raw.simulator_events.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set KIND = 'capture_id, timeline_id, text_id' %}
{# The n-th start and the n-th end of a pipe bound the same time as its executions do. So two sorted
   lists give their union, several times faster than a window. #}
{% macro held(executions) -%}
SELECT
      capture_id, timeline_id, {{ instructions.text_of('ending') }} AS text_id,
      sum(
        {{ instructions.tick_of('ending') }}
        - greatest(start_tick, {{ instructions.tick_of('earlier_ending') }})
      ) AS cycles
    FROM (
      SELECT
        capture_id, timeline_id, unnest(starts) AS start_tick, unnest(endings) AS ending,
        unnest([0] || endings[:-2]) AS earlier_ending
      FROM (
        SELECT
          capture_id, timeline_id, list_sort(list(start_tick)) AS starts,
          list_sort(list({{ instructions.tagged('end_tick') }})) AS endings
        FROM executions
        WHERE {{ executions }}
        GROUP BY capture_id, timeline_id, pipe_number
      )
    )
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
