-- The executions of each chosen core, counted from the launch's first. They are not stored twice.
-- Into: core.pipe_spans.
-- Storage: view.
-- Needs: sources.simulator.cores.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
SELECT
  {{ instructions.LAUNCH }}, core_name, pipe, role, name, address, flag_pipe, flag_id,
  start_tick - origin_tick AS start_cycle,
  end_tick - start_tick AS cycles
FROM {{ ref('sources.simulator.executions') }} AS execution
JOIN {{ ref('sources.simulator.cores') }} AS timed USING ({{ instructions.LAUNCH }}, timeline_id)
JOIN {{ ref('sources.simulator.kinds') }} AS kind USING ({{ instructions.LAUNCH }}, text_id)
WHERE is_chosen
