-- How AI CPU tasks spent their time, as measured by the AI CPU. If a task ran in several parts, its
-- row spans all the parts, and its compute, copy and dispatch times are sums over the parts.
-- Grain: one row per execution of a timed task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('task') }},
  -- The execution of the task; joins `tasks` and `kernels`.
  {{ columns.key('task', 'task', 'task_index') }} AS task_key,
  {{ columns.device('task') }},
  -- The operator name.
  task.op_name AS name,
  {{ columns.times('task.start_ns', 'task.duration_ns', 'host.start_ns') }},
  -- The number of parts of the task that were timed.
  task.part_count,
  -- The time spent computing, in ns with a resolution of 1 microsecond. It corresponds to
  -- `Compute_time(us)` in msprof's `aicpu.csv`.
  task.compute_ns,
  -- The time spent copying memory, in ns with a resolution of 1 microsecond. It corresponds to
  -- `Memcpy_time(us)` in msprof's `aicpu.csv`.
  task.copy_ns,
  -- The time spent dispatching the task, in ns with a resolution of 1 microsecond. It corresponds
  -- to `Dispatch_time(us)` in msprof's `aicpu.csv`.
  task.dispatch_ns,
  -- The time from the submission of the task to the AI CPU until the AI CPU finished the task. It
  -- corresponds to `Total_time(us)` in msprof's `aicpu.csv`.
  task.total_ns
FROM {{ ref('core.aicpu_timings') }} AS task
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
