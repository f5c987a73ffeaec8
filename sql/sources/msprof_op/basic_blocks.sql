-- The basic blocks in each launch's maps, with how often they ran.
-- Into: core.basic_blocks.
-- Needs: raw.basic_block_lines.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set SLOT_COUNT, SLOT_ALIGNMENT, INSTRUCTION_BYTES = 300, 64, 4 %}
{% macro number(hex) -%}
TRY_CAST('0x' || nullif({{ hex }}, '') AS UINTEGER)::BIGINT
{%- endmacro %}
WITH
  files AS (
    SELECT {{ blocks.LAUNCH }}, file_id, file.name AS file_name
    FROM {{ ref('raw.launch_files') }} AS file
    SEMI JOIN {{ ref('core.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    WHERE file.pass IS NULL
  ),

  lines AS (
    SELECT {{ blocks.LAUNCH }}, file_id, file_name, line_number, trim(line) AS line
    FROM {{ ref('raw.basic_block_lines') }} AS text
    JOIN files USING (capture_id, file_id)
  ),

  -- Some releases write the start with its 0x twice. The vendor's parser removes the ends.
  parsed AS (
    SELECT
      *,
      last(nullif(regexp_extract(line, '^function: *(.+)', 1), '') IGNORE NULLS) OVER so_far
        AS function_name,
      regexp_extract(line, '^start addr: *(?:0x)+(\w+)', 1) AS start_hex,
      last({{ number('start_hex') }} IGNORE NULLS) OVER so_far AS function_address,
      regexp_extract(
        line, '^BBB id: *(\d{1,9}) +Offset: *0x(\w+)(?: +end: *0x(\w+))?$', ['id', 'first', 'last']
      ) AS fields
    FROM lines
    WHERE file_name <> 'fdata'
    WINDOW so_far AS (PARTITION BY capture_id, file_id ORDER BY line_number)
  ),

  mapped AS (
    SELECT
      {{ blocks.LAUNCH }}, file_name, function_name, function_address,
      replace(file_name, 'Stub.o.bbbmap', '.extra') AS counts_name,
      fields.id::INTEGER AS basic_block_id,
      {{ number('fields.first') }} AS offset_bytes,
      coalesce(
        {{ number('fields.last') }} + {{ INSTRUCTION_BYTES }},
        lead(offset_bytes) OVER same_function
      ) - offset_bytes AS size_bytes,
      (max(basic_block_id) OVER (PARTITION BY capture_id, file_id) // {{ SLOT_ALIGNMENT }} + 1)
        * {{ SLOT_ALIGNMENT }} AS slot_words
    FROM parsed
    WHERE fields.id <> ''
    WINDOW same_function AS (PARTITION BY capture_id, file_id, function_name ORDER BY line_number)
  ),

  counts_files AS (
    SELECT {{ blocks.LAUNCH }}, file_id, file_name AS counts_name FROM files
  ),

  -- A file has a slot for each core that might run. It must fit its map, and have counted at all.
  counted_files AS (
    SELECT DISTINCT {{ blocks.LAUNCH }}, counts_name, file_id, slot_words
    FROM mapped
    JOIN counts_files USING ({{ blocks.LAUNCH }}, counts_name)
    JOIN {{ ref('raw.basic_block_files') }} AS size USING (capture_id, file_id)
    SEMI JOIN {{ ref('raw.basic_block_words') }} AS word USING (capture_id, file_id)
    WHERE size.word_count = slot_words * {{ SLOT_COUNT }}
  ),

  counts AS (
    SELECT
      {{ blocks.LAUNCH }}, counts_name,
      position % slot_words AS basic_block_id,
      TRY_CAST(sum(word) AS BIGINT) AS execution_count
    FROM {{ ref('raw.basic_block_words') }} AS word
    JOIN counted_files USING (capture_id, file_id)
    GROUP BY ALL
  ),

  -- The vendor's own sums, for a dump that has lost its file of counts.
  sum_lines AS (
    SELECT
      {{ blocks.LAUNCH }},
      regexp_extract(
        line, '^\d+ +(\S+) +(?:0x)?(\w+) +(\d+)$', ['function_name', 'first', 'count']
      ) AS fields
    FROM lines
    WHERE file_name = 'fdata'
  ),

  summed AS (
    SELECT
      {{ blocks.LAUNCH }},
      fields.function_name,
      {{ number('fields.first') }} AS offset_bytes,
      TRY_CAST(sum(TRY_CAST(fields.count AS BIGINT)) AS BIGINT) AS execution_count
    FROM sum_lines
    GROUP BY ALL
  )

SELECT
  {{ blocks.LAUNCH }},
  file_name AS map_file,
  basic_block_id,
  function_name,
  offset_bytes,
  function_address + offset_bytes AS address,
  size_bytes,
  size_bytes // {{ INSTRUCTION_BYTES }} AS instruction_count,
  CASE
    WHEN counted_files.file_id IS NULL THEN summed.execution_count
    ELSE coalesce(counts.execution_count, 0)
  END AS execution_count
FROM mapped
LEFT JOIN counted_files USING ({{ blocks.LAUNCH }}, counts_name)
LEFT JOIN counts USING ({{ blocks.LAUNCH }}, counts_name, basic_block_id)
LEFT JOIN summed USING ({{ blocks.LAUNCH }}, function_name, offset_bytes)
