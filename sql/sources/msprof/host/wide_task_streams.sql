-- The stream of each task on a 950, whose logs give only an id that is unique on the device.
-- Grain: one row per task id that the host put on just one stream.
-- Key: capture_id, device_id, task_id.
-- Storage: temporary.
-- Needs: raw.task_track.
SELECT
  capture_id,
  device_id,
  task_id,
  -- The stream that it was put on.
  min(stream_id) AS stream_id
FROM {{ ref('sources.msprof.host.tracks') }} AS track
SEMI JOIN (FROM {{ ref('sources.msprof.metadata.hosts') }} WHERE has_wide_ids) AS host
  USING (capture_id)
GROUP BY ALL
HAVING min(stream_id) = max(stream_id)
