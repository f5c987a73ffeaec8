-- The texts that host records name by their hash.
-- Grain: one row per hash.
-- Key: capture_id, hash.
-- Storage: stored.
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  entries AS (
    SELECT
      capture_id,
      (file_id, line_number) AS position,
      regexp_extract({{ dictionary.clean_line('line') }}, '^(\d+):(.*)', ['key', 'text']) AS entry
    FROM {{ ref('raw.hash_dic') }}
  )

SELECT
  capture_id,
  -- The number that stands for the text in records.
  TRY_CAST(entry.key AS UBIGINT) AS hash,
  -- An op's name or type, a kernel's name, a group's name, and so on.
  arg_max(entry.text, position) AS text
FROM entries
-- Control characters among bytes that are not UTF-8 are damage, and no name.
WHERE hash IS NOT NULL
  AND NOT (contains(entry.text, chr(65533)) AND regexp_matches(entry.text, '[[:cntrl:]]'))
GROUP BY ALL
