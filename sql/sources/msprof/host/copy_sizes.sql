-- The bytes of each copy task. A large copy is split into tasks that share one time stamp.
-- Grain: one row per copy task whose size was recorded.
-- Key: capture_id, track_index.
-- Needs: raw.memcpy_info.
WITH
  copies AS (
    SELECT capture_id, thread_id, tick, total_bytes, task_bytes, direction
    FROM {{ ref('raw.memcpy_info') }}
    QUALIFY count(*) OVER (PARTITION BY capture_id, thread_id, tick) = 1
  ),

  parts AS (
    SELECT
      *,
      row_number() OVER (PARTITION BY capture_id, thread_id, tick ORDER BY track_index) - 1 AS part
    FROM (FROM {{ ref('sources.msprof.host.tracks') }} WHERE is_copy) AS track
    JOIN copies USING (capture_id, thread_id, tick)
  )

SELECT
  capture_id,
  track_index,
  -- What the earlier tasks left, up to the most that one copies.
  TRY_CAST(least(greatest(total_bytes - part::HUGEINT * task_bytes, 0), task_bytes) AS BIGINT)
    AS copy_bytes,
  direction AS copy_direction
FROM parts
