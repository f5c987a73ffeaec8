-- The names of APIs and task types. Those that correlation needs are known without a dictionary.
-- Grain: one row per type of a level.
-- Key: capture_id, level, type.
-- Storage: stored.
{% import 'sources/msprof/macros/dictionary.sql' as dictionary %}
WITH
  entries AS (
    SELECT
      capture_id,
      [file_id, line_number] AS position,
      regexp_extract(
        {{ dictionary.clean_line('line') }}, '^(\d{1,5})_(\d{1,10}):(.*)', ['level', 'type', 'name']
      ) AS entry
    FROM {{ ref('raw.type_info_dic') }}
  ),

  candidates AS (
    SELECT
      capture_id,
      position,
      TRY_CAST(entry.level AS BIGINT) AS level,
      TRY_CAST(entry.type AS BIGINT) AS type,
      entry.name
    FROM entries
    UNION ALL
    SELECT host.capture_id, [-1, 0], known.level, known.type, known.name
    FROM {{ ref('sources.msprof.metadata.hosts') }} AS host
    CROSS JOIN {{ ref('data.known_types') }} AS known
  )

SELECT
  capture_id,
  -- The software layer that the type belongs to.
  level::INTEGER AS level,
  -- The number that stands for the name in records.
  type,
  -- The name of the API or the task type.
  arg_max(name, position) AS name
FROM candidates
WHERE level IS NOT NULL
GROUP BY ALL
