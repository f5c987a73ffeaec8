-- Block counts that a device decided for itself, which replace the host's.
-- Grain: one row per task.
-- Key: capture_id, device_id, stream_id, task_id, batch_id.
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
WITH
  records AS (
    SELECT
      capture_id,
      device_id::INTEGER AS device_id,
      {{ ids.decoded('record', 'device') }},
      record.tick,
      record.block_count,
      record.mix_ratio
    FROM {{ ref('raw.ts_block_count') }} AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
  )

SELECT
  record.capture_id,
  record.device_id,
  record.stream_id,
  record.task_id,
  coalesce(batch.batch_id, 0) AS batch_id,
  arg_max(record.block_count, record.tick) AS block_count,
  arg_max(record.mix_ratio, record.tick) AS mix_ratio
FROM records AS record
{{ ids.join_batch(ref('sources.msprof.device.device_batches'), 'record', 'tick') }}
GROUP BY ALL
