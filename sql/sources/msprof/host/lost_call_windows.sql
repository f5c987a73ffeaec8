-- When a thread may have been inside a node whose record is lost.
-- Grain: one row per gap in the API calls and thread that launched tasks.
-- Key: none.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/losses.sql' as gaps %}
{% import 'macros/rows.sql' as rows %}
{% set STREAM = ['capture_id', 'thread_id', 'is_static'] %}
WITH
  calls AS (
    SELECT
      capture_id, thread_id, level, record.stream_offset,
      greatest(begin_tick, end_tick) AS tick,
      file.path LIKE '%/unaging.%' AS is_static
    FROM {{ gaps.only_with(ref('raw.api_event'), ['api_event']) }} AS record
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
  ),

  thread_gaps AS (
    FROM (
      SELECT DISTINCT capture_id, thread_id
      FROM {{ gaps.only_with(ref('sources.msprof.host.tracks'), ['api_event']) }}
    ) AS thread
    JOIN {{ gaps.of(['api_event']) }} AS gap USING (capture_id)
  )

-- A call is written when it ends, so the lost ones ended between their neighbours in the file.
SELECT
  gap.capture_id,
  gap.thread_id,
  -- The end of the last node before the gap.
  coalesce(before.tick, 0) AS after_tick,
  -- The latest end of this blind spot and the earlier ones.
  max(coalesce(following.tick, {{ 2 ** 62 }})) OVER (
    PARTITION BY gap.capture_id, gap.thread_id ORDER BY coalesce(before.tick, 0)
  ) AS until_tick
FROM thread_gaps AS gap
ASOF LEFT JOIN (FROM calls WHERE level = {{ codes.NODE_LEVEL }}) AS before
  ON {{ rows.same('gap', 'before', STREAM) }}
  AND gap.stream_offset > before.stream_offset
ASOF LEFT JOIN calls AS following
  ON {{ rows.same('gap', 'following', STREAM) }}
  AND gap.stream_offset <= following.stream_offset
