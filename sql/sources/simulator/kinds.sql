-- What the executions of an instruction share, and what it does for the pipes.
-- Grain: one row per launch, address and flag.
-- Key: capture_id, launch_number, text_id.
-- Storage: stored.
-- Needs: raw.simulator_texts or raw.simulator_events.
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set COLUMNS = instructions.LAUNCH ~ ', text_id, address, pipe, name, operands' %}
WITH
  kinds AS (
    SELECT {{ COLUMNS }} FROM {{ ref('sources.simulator.logs.kinds') }}
    UNION ALL
    SELECT {{ COLUMNS }} FROM {{ ref('sources.simulator.traces.kinds') }}
  )

SELECT
  * REPLACE (coalesce(pipe, 'unknown') AS pipe),
  (dense_rank() OVER (PARTITION BY {{ instructions.LAUNCH }} ORDER BY pipe))::INTEGER
    AS pipe_number,
  {{ instructions.role('name') }} AS role,
  {{ instructions.flag('role', 'operands') }}
FROM kinds
