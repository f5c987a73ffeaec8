-- The vendor's counts, with those of the timelines where it has none. A trace's times are rounded
-- and its flags are redrawn, so it gives no cycles.
-- Into: core.instructions.
-- Needs: sources.simulator.sums or sources.simulator.stated_instructions.
{% import 'macros/code.sql' as code %}
{% import 'macros/launches.sql' as launches %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  timed AS (
    SELECT
      {{ instructions.LAUNCH }}, core_name, address,
      {% for name in 'pipe', 'name', 'operands' %}
      arg_min({{ name }}, text_id) AS {{ name }},
      {% endfor %}
      sum(execution_count) AS execution_count,
      sum(cycles) FILTER (is_logged) AS cycles,
      sum(held_cycles) AS held_cycles
    FROM {{ ref('sources.simulator.core_sums') }}
    GROUP BY ALL
  ),

  joined AS (
    SELECT
      {{ instructions.LAUNCH }}, core_name, address, held_cycles,
      {% for name in 'pipe', 'name', 'operands', 'execution_count', 'cycles' %}
      coalesce(stated.{{ name }}, timed.{{ name }}) AS {{ name }},
      {% endfor %}
    FROM {{ ref('sources.simulator.stated_instructions') }} AS stated
    FULL JOIN timed USING ({{ instructions.LAUNCH }}, core_name, address)
  ),

  described AS (
    SELECT
      *,
      {{ instructions.role('name') }} AS role,
      {{ instructions.flag('role', 'operands') }}
    FROM joined
  )

SELECT
  {{ instructions.LAUNCH }}, core_name, address, pipe, name, operands, role, execution_count,
  described.cycles, held_cycles,
  CASE role WHEN 'pipe_flag' THEN flag_pipe END AS waits_for,
  {{ launches.is_chosen('chosen_blocks', code.block_id('core_name')) }} AS is_chosen
FROM described
JOIN {{ ref('sources.simulator.clocks') }} AS clock USING ({{ instructions.LAUNCH }})
SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ instructions.LAUNCH }})
