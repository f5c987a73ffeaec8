-- The chain of work that decides a step's length, over ranks, host and device. The parts of a path
-- add up to its `step_ns`. Of a long capture only some steps have one: see `critical_steps`.
-- Grain: one row per part of a path.
-- Key: path_key, position.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/critical_path.sql' as paths %}
SELECT
  {{ paths.step('path') }},
  -- Its place on the path, from 1.
  part.position,
  -- When it began, counted from the start of the path.
  part.offset_ns,
  -- How long it lasted.
  part.duration_ns,
  -- When it began on its own rank's clock, in ns since the Unix epoch.
  part.start_ns,
  {{ columns.capture_id('part') }},
  {{ columns.device('part') }},
  -- The device's rank in the job.
  device.rank,
  -- `host` or `device`.
  causes.side,
  -- `kernel`, `transfer`, `unsplit_communication`, `copy`, `host`, `launch`, `sync`, `dispatch`,
  -- `absent_rank`, `gap`, `unexplained` or `earlier`.
  part.cause,
  -- The op that ran. For the other causes, the op or the sync that they lead to.
  part.op,
  -- That op's task, or the first of a collective; joins `tasks`.
  {{ columns.key('task', 'part', 'task_index') }} AS task_key,
  -- The stream, if it is on the device.
  part.stream_id,
  -- The thread, if it is on the host.
  part.thread_id
FROM {{ ref('core.replayed_parts') }} AS part
JOIN {{ ref('derived.critical_path.paths') }} AS path USING (path_id)
JOIN {{ ref('derived.devices') }} AS device
  ON part.capture_id = device.capture_id AND part.device_id = device.device_id
JOIN {{ ref('data.path_causes') }} AS causes USING (cause)
