-- The texts of ranges.
-- Into: core.texts.
WITH
  texts AS (
    SELECT DISTINCT
      capture_id,
      unnest(['', name_text, input_shapes_text, input_types_text, call_stack_text]) AS text
    FROM {{ ref('sources.kineto.range_texts') }}
  )

SELECT
  capture_id,
  row_number() OVER (PARTITION BY capture_id ORDER BY text) - 1 AS text_id,
  text,
  NOT contains(text, chr(65533)) AS is_utf8
FROM texts
WHERE text IS NOT NULL
