-- The chain of work that determines the duration of a step, across ranks, hosts and devices. The
-- parts of a path add up to its `step_ns`. In a long capture, only some steps have a critical path,
-- and `critical_steps` lists them.
-- Grain: one row per part of a critical path.
-- Key: path_key, position.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/critical_path.sql' as paths %}
SELECT
  {{ paths.step('path') }},
  -- The position of this part on the path, starting at 1.
  part.position,
  -- The start time of this part, in ns since the start of the path.
  part.offset_ns,
  -- The duration of this part.
  part.duration_ns,
  -- The start time of this part on the clock of its own rank, in ns since the Unix epoch.
  part.start_ns,
  {{ columns.capture_id('part') }},
  {{ columns.device('part') }},
  -- The rank of the device in its job.
  device.rank,
  -- Where the time was spent: `host` or `device`.
  causes.side,
  -- What the time was spent on: `kernel`; `transfer` (a collective after its last rank has
  -- arrived); `unsplit_communication` (a collective whose waiting cannot be separated from its
  -- transfer); `copy` (a memory copy); `host` (work on the host); `launch` (a launch reaching the
  -- device); `sync` (returning from a synchronization); `dispatch` (starting the next task);
  -- `absent_rank` (waiting for a rank that is not loaded); `gap` (a pause between tasks, if the
  -- capture has no launches); `unexplained` (waiting for an unknown reason); or `earlier` (the time
  -- before the first recorded task).
  part.cause,
  -- The operator that ran. If no operator runs in this part, it is the operator or the
  -- synchronization that this part leads to.
  part.op,
  -- The task of the operator in `op`, or the first task of a collective; joins `tasks`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  -- The stream, if this part is on the device.
  part.stream_id,
  -- The thread, if this part is on the host.
  part.thread_id
FROM {{ ref('core.replayed_parts') }} AS part
JOIN {{ ref('derived.critical_path.paths') }} AS path USING (path_id)
JOIN {{ ref('derived.devices') }} AS device
  ON part.capture_id = device.capture_id AND part.device_id = device.device_id
JOIN {{ ref('data.path_causes') }} AS causes USING (cause)
