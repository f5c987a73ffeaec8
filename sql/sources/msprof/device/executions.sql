-- What the devices ran: a start whose next record with the same ids is an end.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'sources/msprof/macros/losses.sql' as losses %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set LOGS = ['stars_soc', 'hwts'] %}
WITH
  -- A start before a loss and an end after it can be of two runs of a graph's task.
  loss_ticks AS (
    SELECT loss.capture_id, loss.device_id, edge.tick
    FROM (FROM {{ losses.of(LOGS) }} WHERE is_wide) AS loss
    ASOF JOIN (
      SELECT capture_id, device_id, tick, log_index * record_bytes AS stream_offset
      FROM {{ losses.only_with(ref('sources.msprof.device.task_edges'), LOGS) }}
      WHERE NOT is_stand_in
    ) AS edge
      ON loss.capture_id = edge.capture_id
      AND loss.device_id = edge.device_id
      AND loss.stream_offset > edge.stream_offset
  ),

  device_losses AS (
    SELECT capture_id, device_id, list(tick) AS loss_ticks FROM loss_ticks GROUP BY ALL
  ),

  paired AS (
    SELECT
      * EXCLUDE (is_end, record_bytes),
      lead(CASE WHEN is_end THEN tick END) OVER (
        PARTITION BY capture_id, device_id, stream_id, task_id, context_id, is_stand_in
        ORDER BY tick, is_end
      ) AS end_tick
    FROM {{ ref('sources.msprof.device.task_edges') }}
    QUALIFY NOT is_end AND end_tick IS NOT NULL
  ),

  batched AS (
    {{ ids.batched('paired', ref('sources.msprof.device.device_batches')) }}
  )

SELECT
  task.capture_id,
  -- The position of its start among the capture's task log records.
  task.log_index AS task_index,
  task.device_id,
  task.stream_id,
  task.task_id,
  task.batch_id,
  task.context_id,
  task.type_code,
  task.is_stand_in,
  -- Device counter at the start.
  task.tick AS start_tick,
  -- Device counter at the end.
  task.end_tick
FROM batched AS task
LEFT JOIN device_losses USING (capture_id, device_id)
WHERE coalesce(
  len([loss FOR loss IN loss_ticks IF loss >= task.tick AND loss < task.end_tick]) = 0, true
)
