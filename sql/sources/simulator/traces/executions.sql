-- The instructions in the traces, in cycles. A trace rounds to whole ns, and so hides whether a
-- short one took 1 cycle or 2. Its mean in the CSV file decides, or else the least is taken.
-- Grain: one row per execution.
-- Key: none.
-- Needs: raw.simulator_events.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set ROUNDING_US = 0.0005 %}
SELECT
  capture_id, timeline_id, text_id,
  round(at_us * core_mhz)::BIGINT AS start_tick,
  start_tick + greatest(
    ceil((length_us - {{ ROUNDING_US }}) * core_mhz),
    least(coalesce(round(mean_cycles), 0), floor((length_us + {{ ROUNDING_US }}) * core_mhz))
  )::BIGINT AS end_tick
FROM {{ ref('sources.simulator.traces.spans') }} AS span
JOIN {{ ref('sources.simulator.traces.kinds') }} AS kind
  USING ({{ instructions.LAUNCH }}, address, flag_operands)
JOIN {{ ref('sources.simulator.clocks') }} AS clock USING ({{ instructions.LAUNCH }})
