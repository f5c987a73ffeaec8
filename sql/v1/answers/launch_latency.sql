-- How long each kernel took from its launch to its start. A long queue is healthy: the host is
-- ahead. A graph's replayed kernels have no launch of their own, and no rows. If no call was
-- recorded around a launch, the runtime's submission stands for its start and its return.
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
  -- The kernel's execution; joins `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  -- The call that launched it; joins `api_calls`.
  {{ columns.key('api_call', 'task', 'call_index') }} AS api_call_key,
  -- The op's name.
  op.op_name AS name,
  -- The op's type.
  op.op_type,
  -- The stream that ran it.
  task.stream_id,
  -- The thread that launched it.
  task.thread_id::BIGINT AS thread_id,
  {{ columns.step('task') }},
  -- When the call began, in ns since the Unix epoch.
  coalesce(task.called_ns, task.submitted_ns) AS launch_start_ns,
  -- How long the call took.
  task.returned_ns - task.called_ns AS launch_ns,
  -- From the call's return to the kernel's start; 0 if the kernel began first.
  greatest(task.start_ns - task.skew_ns - coalesce(task.returned_ns, task.submitted_ns), 0)
    AS queue_ns,
  -- From the call's start to the kernel's.
  task.start_ns - task.skew_ns - launch_start_ns AS latency_ns,
  -- How far the device's clock was ahead of the host's at least, by the quickest launches. It has
  -- been taken off `queue_ns` and `latency_ns`, and off no other time.
  task.skew_ns AS clock_skew_ns,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'owner.origin_ns') }}
FROM launches AS task
JOIN {{ ref('core.task_kinds') }} AS op USING (capture_id, task_kind_id)
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
