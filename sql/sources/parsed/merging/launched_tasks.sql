-- The tasks with their launches. A collective whose tasks no file has gets one that spans it. The
-- parts of a collective share its launch.
-- Grain: one row per task.
-- Key: capture_id, task_index.
-- Storage: temporary.
{% import 'macros/calls.sql' as calls %}
WITH
  ops AS (
    SELECT capture_id, row_index AS op_index, device_id, name, model_id, start_ns, duration_ns,
      connection_id
    FROM {{ ref('sources.parsed.merging.listed_collectives') }}
    WHERE NOT is_foreign
  ),

  tasks AS (
    SELECT
      task.* REPLACE (coalesce(task.connection_id, op.connection_id) AS connection_id),
      member.op_index,
      member.collective_index
    FROM {{ ref('sources.parsed.merging.executions') }} AS task
    LEFT JOIN {{ ref('sources.parsed.merging.members') }} AS member USING (capture_id, task_index)
    LEFT JOIN ops AS op USING (capture_id, op_index)
    UNION ALL BY NAME
    SELECT
      * EXCLUDE (name), op_index AS task_index, op_index AS collective_index,
      'COMMUNICATION' AS name, false AS is_op, true AS has_subtasks
    FROM ops
    ANTI JOIN {{ ref('sources.parsed.merging.members') }} AS member USING (capture_id, op_index)
  ),

  launches AS (
    SELECT
      capture_id, connection_id, row_index AS call_index, thread_id,
      start_ns AS call_start_ns, start_ns + duration_ns AS call_end_ns
    FROM {{ ref('sources.parsed.merging.calls') }} AS api_call
    SEMI JOIN tasks USING (capture_id, connection_id)
    -- Some releases give several calls one id, which then names none of them.
    QUALIFY count(*) OVER (PARTITION BY capture_id, connection_id) = 1
  )

SELECT
  task.* EXCLUDE (connection_id),
  task.op_index IS NOT NULL AS is_in_collective,
  coalesce(launches.call_index, arrow.caller_index) AS call_index,
  coalesce(launches.thread_id, arrow.launch_thread_id) AS thread_id,
  task.start_ns - CASE
    WHEN launches.call_index IS NOT NULL
      THEN {{ calls.submitted_ns('call_start_ns', 'call_end_ns', 'task.start_ns') }}
    WHEN caller_index IS NOT NULL
      THEN {{ calls.submitted_ns('launch_ns', 'caller_end_ns', 'task.start_ns') }}
    ELSE arrow.launch_ns
  END AS queued_ns,
  queued_ns IS NOT NULL AS is_launched,
  coalesce(arrow.request_thread_id, request.request_thread_id) AS request_thread_id,
  coalesce(arrow.request_ns, request.request_ns) AS request_ns
FROM tasks AS task
LEFT JOIN launches USING (capture_id, connection_id)
LEFT JOIN {{ ref('sources.parsed.sqlite.requests') }} AS request USING (capture_id, connection_id)
LEFT JOIN {{ ref('sources.parsed.trace.arrows') }} AS arrow
  ON task.capture_id = arrow.capture_id
  AND coalesce(task.op_index, task.task_index) = arrow.row_index
