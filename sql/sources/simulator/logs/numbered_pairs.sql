-- The n-th start of an address goes with its n-th end. An A5 numbers its executions itself.
-- Grain: one row per execution.
-- Key: none.
-- Needs: raw.simulator_ticks.
{% set ADDRESS = 'capture_id, timeline_id, address' %}
WITH
  ticks AS NOT MATERIALIZED (
    FROM {{ ref('sources.simulator.logs.ticks') }}
  )

SELECT capture_id, timeline_id, text_id, tick AS start_tick, end_tick
FROM (FROM ticks WHERE NOT is_end) AS started
ANTI JOIN {{ ref('sources.simulator.logs.uneven_addresses') }} AS uneven USING ({{ ADDRESS }})
JOIN (SELECT {{ ADDRESS }}, number, tick AS end_tick FROM ticks WHERE is_end) AS ended
  USING ({{ ADDRESS }}, number)
