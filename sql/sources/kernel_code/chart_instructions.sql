-- The instructions in visualize_data.bin.
-- Grain: one row per file, core and address.
-- Key: capture_id, file_id, core_name, address.
-- Needs: raw.code_chart_instructions.
{% import 'macros/code.sql' as code %}
SELECT DISTINCT ON (capture_id, file_id, core_name, address)
  capture_id, file_id, core_name, address, execution_count, cycles,
  {{ code.pipe('listed.pipe') }} AS pipe,
  split_part(source, ' ', 1) AS name,
  nullif(regexp_extract(source, ' +(.*)', 1), '') AS operands
FROM {{ ref('raw.code_chart_instructions') }} AS listed
ORDER BY ALL
