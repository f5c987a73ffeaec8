-- The stream of a graph that each physical stream runs a part of.
-- Into: core.streams.
-- Needs: raw.logic_stream_info.
SELECT
  capture_id,
  item.stream_id::BIGINT AS stream_id,
  -- The stream as the graph compiler numbers it.
  arg_max(record.logical_stream_id, record.tick)::BIGINT AS logical_stream_id
FROM {{ ref('raw.logic_stream_info_item') }} AS item
JOIN {{ ref('raw.logic_stream_info') }} AS record USING (capture_id, stream_offset)
WHERE item.stream_id < {{ 2 ** 31 }}
GROUP BY ALL
