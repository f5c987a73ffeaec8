-- What HCCL says of its tasks, on a lane for each plane. Each is also a span of its stream.
-- Grain: one row per task that it describes.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: sources.parsed.trace.collectives.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id,
  task.row_index,
  event.name,
  lane.plane_id,
  lane.group_lane,
  {{ parsed.id('local_rank') }} AS local_rank,
  {{ parsed.id('remote_rank') }} AS remote_rank,
  {% for column in ('link', 'transport', 'data_type') %}
  {{ parsed.known(column) }} AS {{ column }},
  {% endfor %}
  size_bytes,
  notify_id,
  gb_per_s
FROM {{ trace.events("phase = 'X' AND transport IS NOT NULL") }} AS event
LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
JOIN {{ ref('sources.parsed.trace.tasks') }} AS task
  USING (capture_id, stream_id, task_id, start_ns)
WHERE event.device_id IS NOT DISTINCT FROM task.device_id
  AND (
    event.context_id IS NULL
    OR {{ parsed.small_id('event.context_id') }} IS NOT DISTINCT FROM task.context_id
  )
QUALIFY event.row_index = min(event.row_index) OVER (PARTITION BY capture_id, task.row_index)
