-- The starts and ends in the devices' task logs.
-- Grain: one row per log record.
-- Key: capture_id, log_index.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/codes.sql' as codes %}
{% import 'macros/task_ids.sql' as ids %}
{% set is_subtask = 'log.head & 63 >= ' ~ codes.SUBTASK_START %}
SELECT
  capture_id,
  -- The record's position among the capture's task log records.
  log.stream_offset // 64 AS log_index,
  device_id::INTEGER AS device_id,
  {{ ids.decoded('log', 'device', 'log.head >> 10') }},
  -- The sub-task's number within its task; 4294967295 for a task itself.
  CASE WHEN {{ is_subtask }} THEN log.context_id ELSE {{ codes.NONE }} END::UINTEGER AS context_id,
  -- The device's code for the type of the task or sub-task.
  CASE
    WHEN {{ is_subtask }} THEN log.subtask_word & 255
    ELSE log.head >> 10
  END::UTINYINT AS type_code,
  -- Whether this is an end.
  log.head & 1 = 1 AS is_end,
  log.tick
FROM {{ ref('raw.stars_soc') }} AS log
JOIN {{ ref('model.devices') }} AS device USING (capture_id, device_id)
WHERE log.head & 63 IN {{ codes.EDGES }}
  AND {{ clock.is_plausible('log.tick', 'device') }}
