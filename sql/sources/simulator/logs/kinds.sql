-- The texts of the logs' instructions, taken apart.
-- Grain: one row per launch and text.
-- Key: capture_id, launch_number, text_id.
-- Needs: raw.simulator_texts.
{% import 'macros/code.sql' as code %}
{% import 'sources/simulator/macros/instructions.sql' as instructions %}
{% set PIPE = '(?:@CORE\\d+)?\\s*(\\w+)[^:]*' %}
{% set NUMBERS = '\\(Binary: [^)]*\\) (?:\\(ID: \\d+\\)\\s)?' %}
WITH
  parts AS (
    SELECT
      {{ instructions.LAUNCH }}, text_id, address,
      regexp_extract(
        text,
        '^{{ PIPE }}(?:: {{ NUMBERS }}([\w-]*)\(?(.*))?',
        ['pipe', 'name', 'rest']
      ) AS part
    FROM {{ ref('raw.simulator_texts') }} AS line
    JOIN {{ ref('raw.simulator_files') }} AS file USING (capture_id, file_id)
  )

SELECT
  {{ instructions.LAUNCH }}, text_id, address,
  {{ code.pipe('part.pipe') }} AS pipe,
  nullif(part.name, '') AS name,
  nullif(replace(regexp_replace(part.rest, '\)[^)]*$', ''), ' ', ''), '') AS operands
FROM parts
-- These begin and end a user's marks. The vendor counts none of them as an instruction.
WHERE NOT regexp_matches(part.rest, 'LPCNT|SPR:COND,.*0x[8c]000000\d')
