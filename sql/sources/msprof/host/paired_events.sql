-- Calls that were reported as two events: the first with the second, the third with the fourth.
-- Grain: one row per opening event.
-- Key: capture_id, stream_offset.
-- Storage: stored.
SELECT
  capture_id,
  stream_offset,
  level,
  type,
  thread_id,
  request_id,
  item_id,
  begin_tick,
  -- Host counter at the closing event; NULL if none came.
  lead(begin_tick) OVER same_call AS end_tick
FROM {{ ref('raw.api_event') }} AS event
WHERE event.end_tick = -1
WINDOW same_call AS (
  PARTITION BY capture_id, level, type, thread_id, request_id, item_id
  ORDER BY stream_offset
)
QUALIFY row_number() OVER same_call % 2 = 1
