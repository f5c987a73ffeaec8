-- The streams whose AI CPU kernels communicate for a group. The records do not name the device.
-- Grain: one row per stream and group.
-- Key: capture_id, stream_id, group_hash.
-- Needs: raw.mc2_comm_info.
SELECT
  capture_id,
  -- The stream that runs the kernels.
  kernel_stream_id::BIGINT AS stream_id,
  group_hash
FROM {{ ref('raw.mc2_comm_info') }}
UNION
-- A graph that was captured from such a stream runs the kernels on a stream of its own.
SELECT info.capture_id, graph.stream_id, info.group_hash
FROM {{ ref('raw.mc2_comm_info') }} AS info
JOIN {{ ref('raw.capture_stream_info') }} AS graph
  ON info.capture_id = graph.capture_id AND info.kernel_stream_id = graph.original_stream_id
WHERE graph.status = 0
