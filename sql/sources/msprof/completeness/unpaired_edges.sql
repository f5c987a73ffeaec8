-- The starts and ends in the logs that have no partner.
-- Grain: one row per such record.
-- Key: none.
-- Storage: temporary.
-- Needs: sources.msprof.completeness.uneven_logs.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
{% set TASK = ids.STREAM | join(', ') ~ ', task_id, context_id' %}
{% set devices = ref('sources.msprof.completeness.uneven_logs') %}
WITH
  paired AS (
    SELECT {{ TASK }}, unnest([start_tick, end_tick]) AS tick, unnest([false, true]) AS is_end
    FROM {{ ref('sources.msprof.device.executions') }} AS execution
    SEMI JOIN {{ devices }} AS device USING (capture_id, device_id)
  )

SELECT
  {{ TASK }},
  is_end,
  {{ ticks.to_ns('edge.tick', 'device') }} AS at_ns,
  -- Whether it is from a warm-up, whose log is dropped in pieces that end anywhere.
  at_ns < device.start_ns AS is_before_collection
FROM {{ ref('sources.msprof.device.task_edges') }} AS edge
JOIN {{ devices }} AS device USING (capture_id, device_id)
ANTI JOIN paired USING ({{ TASK }}, tick, is_end)
WHERE NOT is_stand_in
