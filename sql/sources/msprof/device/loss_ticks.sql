-- The last tick before each loss in a task log. A start before a loss and an end after it can be of
-- two runs of a graph's task.
-- Grain: one row per device that has such a loss.
-- Key: capture_id, device_id.
-- Needs: sources.msprof.quality.losses.
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% set LOGS = ['stars_soc', 'hwts'] %}
SELECT loss.capture_id, loss.device_id, list(edge.tick) AS loss_ticks
FROM (FROM {{ losses.of(LOGS) }} WHERE is_wide) AS loss
ASOF JOIN (
  SELECT capture_id, device_id, tick, log_index * record_bytes AS stream_offset
  FROM {{ losses.only_with(ref('sources.msprof.device.task_edges'), LOGS) }}
  WHERE NOT is_stand_in
) AS edge
  ON loss.capture_id = edge.capture_id
  AND loss.device_id = edge.device_id
  AND loss.stream_offset > edge.stream_offset
GROUP BY ALL
