-- Communication tasks that the AI CPU described, and that fit no task or no op.
-- Grain: one row per device whose AI CPU described any.
-- Key: capture_id, device_id.
-- Needs: raw.aicpu_task_info.
{% import 'sources/msprof/macros/ticks.sql' as ticks %}
WITH
  described AS (
    SELECT
      capture_id,
      device_id,
      count(nullif(first_group_hash, 0)) + count(nullif(second_group_hash, 0)) AS task_count
    FROM {{ ref('raw.aicpu_task_info') }} AS record
    JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
    WHERE {{ ticks.is_during_collection('record.first_tick', 'device') }} IS NOT FALSE
    GROUP BY ALL
  ),

  used AS (
    SELECT capture_id, device_id, count(*) AS task_count
    FROM {{ ref('sources.msprof.communication.hccl_tasks') }}
    WHERE is_from_aicpu
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id::INTEGER AS device_id,
  -- The kind of trouble.
  'aicpu_tasks_without_op' AS code,
  -- How many records it touches.
  described.task_count - coalesce(used.task_count, 0) AS record_count
FROM described
LEFT JOIN used USING (capture_id, device_id)
