-- The time from the launch of each kernel on the host to its start on the device. A long time in
-- the queue is good, because it means that the host is ahead of the device. The kernels of a graph
-- replay are not launched one by one, so they have no rows. If no API call was recorded for a
-- launch, the time of the runtime's submission is used as both the start and the return of the
-- call. `start_ns`, `end_ns` and `duration_ns` describe the kernel on the device.
-- Grain: one row per execution of a kernel whose launch was recorded.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/idle.sql' as idle %}
WITH
  launched AS (
    SELECT
      capture_id, device_id, task_index, task_kind_id, stream_id, step_index, call_index,
      thread_id, start_ns, duration_ns,
      start_ns - queued_ns AS submitted_ns,
      {{ idle.skew_ns('lags', 'start_ns') }} AS skew_ns
    FROM {{ ref('derived.tasks') }} AS task
    LEFT JOIN {{ ref('derived.timeline.clock_lags') }} AS lags USING (capture_id, device_id)
    SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
      USING (capture_id, task_kind_id)
    WHERE queued_ns IS NOT NULL AND NOT is_replay
  ),

  launches AS (
    SELECT
      launched.*,
      api_call.start_ns AS called_ns,
      api_call.start_ns + api_call.duration_ns AS returned_ns
    FROM {{ ref('core.calls') }} AS api_call
    RIGHT JOIN launched USING (capture_id, call_index)
  )

SELECT
  {{ columns.owner('owner') }},
  -- The execution of the kernel; joins `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The API call that launched the kernel; joins `api_calls`.
  {{ columns.key('api_call', 'task', 'call_index') }} AS api_call_key,
  -- The operator name.
  op.op_name AS name,
  -- The operator type.
  op.op_type,
  -- The stream that ran the kernel.
  task.stream_id,
  -- The host thread that launched the kernel.
  task.thread_id::BIGINT AS thread_id,
  {{ columns.step('task') }},
  -- The start time of the launch call, in ns since the Unix epoch.
  coalesce(task.called_ns, task.submitted_ns) AS launch_start_ns,
  -- The duration of the launch call. NULL if no API call was recorded for the launch.
  task.returned_ns - task.called_ns AS launch_ns,
  -- The time from the return of the launch call to the start of the kernel. It is 0 if the kernel
  -- started before the call returned.
  greatest(task.start_ns - task.skew_ns - coalesce(task.returned_ns, task.submitted_ns), 0)
    AS queue_ns,
  -- The time from the start of the launch call to the start of the kernel.
  task.start_ns - task.skew_ns - launch_start_ns AS latency_ns,
  -- The minimum amount by which the device clock was ahead of the host clock, estimated from the
  -- fastest launches. It has been subtracted from `queue_ns` and `latency_ns`, but not from any
  -- other time.
  task.skew_ns AS clock_skew_ns,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'owner.origin_ns') }}
FROM launches AS task
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
