-- What the devices ran: a start whose next record with the same ids is an end.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
WITH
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
LEFT JOIN {{ ref('sources.msprof.device.loss_ticks') }} AS losses USING (capture_id, device_id)
WHERE coalesce(
  len([loss FOR loss IN loss_ticks IF loss >= task.tick AND loss < task.end_tick]) = 0, true
)
