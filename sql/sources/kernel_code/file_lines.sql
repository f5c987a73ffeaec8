-- The author's lines that each instruction is of, by debug data or by the vendor's charts.
-- Most instructions are first of a toolkit's header, and reach such a line through inlined calls.
-- Grain: one row per file, address and line.
-- Key: capture_id, file_id, address, path, line.
-- Storage: stored.
-- Needs: raw.code_debug_ranges or raw.code_chart_lines.
{% import 'macros/code.sql' as code %}
{% set LINE = 'capture_id, file_id, path, line' %}
WITH
  compiled AS (
    SELECT
      {{ LINE }},
      true AS is_of_binary,
      coalesce(-inlined_depth, -{{ 2 ** 20 }}) AS distance,
      unnest(range(
        (address + {{ code.INSTRUCTION_BYTES - 1 }}) // {{ code.INSTRUCTION_BYTES }}
        * {{ code.INSTRUCTION_BYTES }},
        end_address,
        {{ code.INSTRUCTION_BYTES }}
      )) AS address
    FROM {{ ref('raw.code_debug_ranges') }}
    WHERE {{ code.is_own('path') }}
  ),

  inner_lines AS (
    SELECT capture_id, file_id, address, min(inner_code) AS inner_code
    FROM {{ ref('raw.code_chart_instructions') }}
    GROUP BY ALL
  ),

  -- The charts name only the innermost line. Of the others, a caller has the more instructions.
  charted AS (
    SELECT
      {{ LINE }}, address,
      false AS is_of_binary,
      CASE
        WHEN inner_code = path || ':' || line THEN 0
        ELSE count(*) OVER (PARTITION BY {{ LINE }})
      END AS distance
    FROM {{ ref('raw.code_chart_lines') }} AS listed
    LEFT JOIN inner_lines USING (capture_id, file_id, address)
    WHERE {{ code.is_own('path') }}
  )

SELECT
  {{ LINE }}, address, is_of_binary,
  row_number() OVER (PARTITION BY capture_id, file_id, address ORDER BY min(distance), path, line)
  = 1 AS is_innermost
FROM (FROM compiled UNION ALL BY NAME FROM charted)
GROUP BY {{ LINE }}, address, is_of_binary
