-- The streams on which the AI CPU puts a group's communication tasks.
-- Grain: one row per stream and group.
-- Key: capture_id, stream_id, group_hash.
SELECT
  capture_id,
  item.stream_id::BIGINT AS stream_id,
  info.group_hash,
  max(info.rank_count) AS rank_count
FROM {{ ref('raw.mc2_comm_info_item') }} AS item
JOIN {{ ref('raw.mc2_comm_info') }} AS info USING (capture_id, stream_offset)
GROUP BY ALL
