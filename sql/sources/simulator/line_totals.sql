-- The lines in the code_exe.csv files of the chosen cores.
-- Into: core.line_totals.
-- Needs: raw.simulator_lines.
{% import 'macros/code.sql' as code %}
{% import 'macros/launches.sql' as launches %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  lines AS (
    SELECT
      {{ instructions.LAUNCH }}, execution_count, listed.cycles, {{ instructions.line('code') }}
    FROM {{ ref('raw.simulator_lines') }} AS listed
    JOIN {{ ref('raw.simulator_files') }} AS file USING (capture_id, file_id)
    JOIN (
      SELECT {{ instructions.LAUNCH }}, chosen_blocks FROM {{ ref('sources.simulator.clocks') }}
    ) AS clock USING ({{ instructions.LAUNCH }})
    SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ instructions.LAUNCH }})
    WHERE {{ launches.is_chosen('chosen_blocks', code.block_id('core_name')) }}
  )

SELECT
  {{ instructions.LAUNCH }}, path, line,
  TRY_CAST(sum(execution_count) AS BIGINT) AS execution_count,
  CASE WHEN max(cycles) < {{ instructions.MOST_CYCLES }} THEN sum(cycles) END AS cycles
FROM lines
WHERE line > 0 AND {{ code.is_own('path') }}
GROUP BY ALL
