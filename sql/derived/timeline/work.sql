-- What keeps a device busy: kernels, communication ops and copies. Events and waits do not.
-- Grain: one row per execution. A communication op has its first task's index, and no description.
-- Key: none.
-- Storage: temporary.
{% import 'macros/sweep.sql' as sweep %}
WITH
  communicating_streams AS (
    SELECT DISTINCT capture_id, stream_id FROM {{ ref('sources.msprof.aicpu.kernel_streams') }}
  )

SELECT
  capture_id, device_id, task_index, task_kind_id, step_index, is_replay, start_ns,
  start_ns + duration_ns AS end_ns,
  -- From the runtime putting it on its stream to its start.
  queued_ns,
  -- What kind of work it is, as the sweep counts it. `unnamed` is a kernel that is no known op.
  CASE
    WHEN role = 'communication' THEN {{ sweep.weight('collective') }}
    WHEN role = 'copy' THEN {{ sweep.weight('copy') }}
    WHEN is_op THEN {{ sweep.weight('op') }}
    ELSE {{ sweep.weight('unnamed') }}
  END AS weight
FROM {{ ref('sources.msprof.matching.tasks') }} AS task
JOIN (FROM {{ ref('sources.msprof.matching.task_kinds') }} WHERE role <> 'helper') AS kind
  USING (capture_id, task_kind_id)
LEFT JOIN communicating_streams AS stream USING (capture_id, stream_id)
WHERE core_type IS DISTINCT FROM 'AI_CPU' OR stream.stream_id IS NULL
UNION ALL
SELECT
  op.capture_id, op.device_id, op.collective_index, NULL, task.step_index, op.is_replay,
  op.start_ns, op.start_ns + op.duration_ns, op.start_ns - (task.start_ns - task.queued_ns),
  {{ sweep.weight('collective') }}
FROM {{ ref('sources.msprof.matching.tasks') }} AS task
JOIN {{ ref('sources.msprof.communication.collectives') }} AS op
  ON task.capture_id = op.capture_id AND task.task_index = op.collective_index
