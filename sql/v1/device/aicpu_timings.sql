-- Where AI CPU tasks spent their time, as the AI CPU measured it. A task that ran in several parts
-- spans them all, and has the sums of their computing, copying and dispatching.
-- Grain: one row per execution of a timed task.
-- Key: task_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  tasks AS (
    SELECT
      capture_id,
      device_id,
      task_index,
      op_name,
      count(*) AS part_count,
      min(start_ns) AS start_ns,
      max(end_ns) - min(start_ns) AS duration_ns,
      {% for part in ('compute', 'copy', 'dispatch') %}
      CASE
        WHEN count({{ part }}_ns) = count(*) THEN TRY_CAST(sum({{ part }}_ns) AS BIGINT)
      END AS {{ part }}_ns,
      {% endfor %}
      max(after_run_ns) - min(submit_ns) AS total_ns
    FROM {{ ref('sources.msprof.aicpu.aicpu_runs') }}
    WHERE task_index IS NOT NULL
    GROUP BY ALL
  )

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
  CASE WHEN task.total_ns >= 0 THEN task.total_ns END AS total_ns
FROM tasks AS task
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
