-- The lines that the traces give, innermost first, where no binary or chart does.
-- Into: core.code_lines.
-- Needs: sources.simulator.traces.kinds.
{% import 'macros/code.sql' as code %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
WITH
  stacks AS (
    SELECT {{ instructions.LAUNCH }}, address, string_split(max(code), chr(10)) AS frames
    FROM {{ ref('sources.simulator.traces.kinds') }} AS kind
    SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ instructions.LAUNCH }})
    ANTI JOIN {{ ref('sources.kernel_code.line_files') }} AS file USING ({{ instructions.LAUNCH }})
    WHERE code <> ''
    GROUP BY ALL
  ),

  frames AS (
    SELECT
      {{ instructions.LAUNCH }}, address, generate_subscripts(frames, 1) AS distance,
      unnest(frames) AS frame
    FROM stacks
  ),

  lines AS (
    SELECT *, {{ instructions.line('frame') }} FROM frames
  )

SELECT
  {{ instructions.LAUNCH }}, address, path, line,
  row_number() OVER (PARTITION BY {{ instructions.LAUNCH }}, address ORDER BY min(distance)) = 1
    AS is_innermost
FROM lines
WHERE line > 0 AND {{ code.is_own('path') }}
GROUP BY {{ instructions.LAUNCH }}, address, path, line
