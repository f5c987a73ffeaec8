-- Every execution of an instruction that a log or a trace has.
-- Grain: one row per execution in a timeline.
-- Key: none.
-- Needs: raw.simulator_ticks or raw.simulator_events.
{% set COLUMNS = 'capture_id, timeline_id, text_id, start_tick, end_tick' %}
WITH
  executions AS NOT MATERIALIZED (
    {% for form in 'logs.numbered_pairs', 'logs.uneven_pairs', 'traces.executions' %}
    {{ 'UNION ALL' if not loop.first }}
    SELECT {{ COLUMNS }} FROM {{ ref('sources.simulator.' ~ form) }}
    {% endfor %}
  ),

  timelines AS (
    SELECT DISTINCT capture_id, timeline_id, launch_number
    FROM {{ ref('sources.simulator.timelines') }}
  )

SELECT *
FROM executions
JOIN timelines USING (capture_id, timeline_id)
WHERE start_tick <= end_tick
