-- Where AI CPU tasks spent their time, as the AI CPU measured it. A task that ran in several parts
-- spans them all, and has the sums of their computing, copying and dispatching.
-- Grain: one row per execution of a timed task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- The execution; joins `tasks` and `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The op's name.
  task.op_name AS name,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  -- How many parts were timed.
  task.part_count,
  -- Time spent computing, in whole microseconds.
  task.compute_ns,
  -- Time spent copying, in whole microseconds.
  task.copy_ns,
  -- Time spent dispatching, in whole microseconds.
  task.dispatch_ns,
  -- From the task being handed to the AI CPU until that was done with it.
  task.total_ns
FROM {{ ref('core.aicpu_timings') }} AS task
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
