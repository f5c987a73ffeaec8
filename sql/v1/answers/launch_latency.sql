-- How long each kernel took from its launch to its start. A long queue is healthy: the host is
-- ahead. A graph's replayed kernels have no launch of their own, and no rows.
-- Grain: one row per execution of a kernel whose launch was recorded.
-- Key: task_key.
-- Version: 1.
{% import 'macros/answers.sql' as answers %}
{% import 'macros/columns.sql' as columns %}
WITH
  launched AS (
    SELECT
      capture_id, device_id, task_index, description_id, stream_id, step_index, call_index,
      start_ns, duration_ns
    FROM {{ ref('model.tasks') }}
    WHERE execution_index IS NOT NULL AND call_index IS NOT NULL AND NOT is_replay
  )

SELECT
  {{ answers.owner() }},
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
  launch.thread_id::BIGINT AS thread_id,
  {{ columns.step('task') }},
  -- When the call began, in ns since the Unix epoch.
  launch.start_ns AS launch_start_ns,
  -- How long the call took.
  launch.end_ns - launch.start_ns AS launch_ns,
  -- From the call's return to the kernel's start; 0 if the kernel began first.
  greatest(task.start_ns - launch.end_ns, 0) AS queue_ns,
  -- From the call's start to the kernel's. It is negative where the two clocks disagree.
  task.start_ns - launch.start_ns AS latency_ns,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'owner.origin_ns') }}
FROM {{ ref('model.calls') }} AS launch
JOIN launched AS task USING (capture_id, call_index)
JOIN {{ ref('model.descriptions') }} AS op USING (capture_id, description_id)
{{ answers.join_owner() }}
