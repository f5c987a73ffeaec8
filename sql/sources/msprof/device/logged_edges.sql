-- The starts and ends in the logs of every kind of scheduler, in one form.
-- Grain: one row per record.
-- Key: capture_id, log_index.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'sources/msprof/macros/task_ids.sql' as ids %}
{% set is_subtask = 'log.head & 63 >= ' ~ codes.SUBTASK_START %}
{% set AI_CPU, RECEIVED, STARTED, ENDED = 1, 0, 1, 2 %}
WITH
  hwts_sizes AS (
    SELECT capture_id, max(stream_offset) // 64 + 1 AS record_count
    FROM {{ ref('raw.hwts') }}
    GROUP BY ALL
  )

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
  log.tick,
  -- Whether it comes from the scheduler's own track, and counts only where the log has nothing.
  false AS is_stand_in
FROM {{ ref('raw.stars_soc') }} AS log
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
WHERE log.head & 63 IN {{ codes.EDGES }}

UNION ALL

SELECT
  capture_id, stream_offset // 32, device_id::INTEGER,
  coalesce(stream_id, {{ codes.UNKNOWN_STREAM }}), task_id::BIGINT, {{ codes.NONE }}::UINTEGER,
  (head >> 10)::UTINYINT, head & 1 = 1, tick, false
FROM {{ ref('raw.wide_stars_soc') }} AS log
LEFT JOIN {{ ref('sources.msprof.host.wide_task_streams') }} AS known
  USING (capture_id, device_id, task_id)
WHERE head & 63 <= {{ codes.TASK_START + 1 }}

UNION ALL

SELECT
  capture_id, stream_offset // 64, device_id::INTEGER, (stream_word & 2047)::INTEGER,
  task_id::BIGINT, {{ codes.NONE }}::UINTEGER, task_type, head & 1 = 1, tick, false
FROM {{ ref('raw.hwts') }}
WHERE head & 7 <= {{ codes.TASK_START + 1 }}

UNION ALL

SELECT
  capture_id, coalesce(record_count, 0) + stream_offset // 40, device_id::INTEGER,
  (stream_id & 2047)::INTEGER, task_id::BIGINT, {{ codes.NONE }}::UINTEGER,
  CASE
    WHEN task_type = {{ AI_CPU }} THEN {{ AI_CPU }}
    ELSE {{ codes.OTHER_TASK }}
  END::UTINYINT, state = {{ ENDED }}, tick, true
FROM {{ ref('raw.ts_task_state') }} AS track
JOIN {{ ref('sources.msprof.metadata.devices') }} AS device USING (capture_id, device_id)
LEFT JOIN hwts_sizes USING (capture_id)
WHERE CASE device.tracked_tasks
  WHEN 'ai_cpu' THEN task_type = {{ AI_CPU }} AND state IN ({{ STARTED }}, {{ ENDED }})
  WHEN 'all' THEN state IN ({{ RECEIVED }}, {{ ENDED }})
END
