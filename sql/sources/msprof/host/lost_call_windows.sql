-- When a thread may have been inside a node whose record is lost.
-- Grain: one row per loss in the API calls and thread that launched tasks.
-- Key: none.
-- Needs: sources.msprof.quality.losses.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% set STREAM = ['capture_id', 'thread_id', 'is_static'] %}
WITH
  calls AS (
    SELECT
      capture_id, thread_id, level, record.stream_offset,
      greatest(begin_tick, end_tick) AS tick,
      file.path LIKE '%/unaging.%' AS is_static
    FROM {{ losses.only_with(ref('raw.api_event'), ['api_event']) }} AS record
    JOIN {{ ref('raw.files') }} AS file USING (capture_id, file_id)
  ),

  thread_losses AS (
    FROM (
      SELECT DISTINCT capture_id, thread_id
      FROM {{ losses.only_with(ref('sources.msprof.host.tracks'), ['api_event']) }}
    ) AS thread
    JOIN {{ losses.of(['api_event']) }} AS loss USING (capture_id)
  )

-- A call is written when it ends, so the lost ones ended between their neighbours in the file.
SELECT
  loss.capture_id,
  loss.thread_id,
  -- The end of the last node before the loss.
  coalesce(before.tick, 0) AS after_tick,
  -- The latest end of this blind spot and the earlier ones.
  max(coalesce(following.tick, {{ 2 ** 62 }})) OVER (
    PARTITION BY loss.capture_id, loss.thread_id ORDER BY coalesce(before.tick, 0)
  ) AS until_tick
FROM thread_losses AS loss
ASOF LEFT JOIN (FROM calls WHERE level = {{ codes.NODE_LEVEL }}) AS before
  ON {{ rows.same('loss', 'before', STREAM) }}
  AND loss.stream_offset > before.stream_offset
ASOF LEFT JOIN calls AS following
  ON {{ rows.same('loss', 'following', STREAM) }}
  AND loss.stream_offset <= following.stream_offset
