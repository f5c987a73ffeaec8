-- Block counts that a device decided for itself, which replace the host's.
-- Grain: one row per task.
-- Key: capture_id, device_id, stream_id, task_id, batch_id.
-- Needs: raw.ts_block_count.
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
  ),

  batched AS (
    {{ ids.batched('records', ref('sources.msprof.device.device_batches')) }}
  )

SELECT
  capture_id,
  device_id,
  stream_id,
  task_id,
  batch_id,
  arg_max(block_count, tick) AS block_count,
  arg_max(mix_ratio, tick) AS mix_ratio
FROM batched
GROUP BY ALL
