-- Everything that the devices ran, in narrow rows.
-- Grain: one row per execution of a task or sub-task.
-- Key: capture_id, task_index.
-- Storage: stored.
{% import 'macros/rows.sql' as rows %}
{% import 'sources/msprof/macros/facts.sql' as facts %}
WITH
  -- Ops are told apart by name alone, whatever their shapes.
  numbered_ops AS (
    SELECT
      capture_id,
      task_kind_id,
      {{ facts.EXECUTION | join(', ') }},
      CASE WHEN is_kernel THEN min(task_kind_id) OVER same_name END AS op_number
    FROM {{ ref('sources.msprof.matching.task_kinds') }}
    WINDOW same_name AS (PARTITION BY capture_id, is_kernel, op_name)
  ),

  described AS NOT MATERIALIZED (
    SELECT task.*, op.task_kind_id, op.op_number
    FROM {{ ref('sources.msprof.matching.matches') }} AS task
    JOIN numbered_ops AS op
      ON {{ rows.same_facts('task', 'op', facts.EXECUTION) }}
  ),

  kernel_numbers AS (
    SELECT
      capture_id,
      task_index,
      row_number() OVER (
        PARTITION BY capture_id, device_id, op_number ORDER BY start_ns, task_index
      ) - 1 AS execution_index
    FROM described
    WHERE op_number IS NOT NULL
  )

SELECT
  capture_id,
  task_index,
  device_id,
  stream_id,
  task_id,
  batch_id,
  task_kind_id,
  start_ns,
  -- How long it ran.
  end_ns - start_ns AS duration_ns,
  last_context_id,
  is_replay,
  call_index,
  thread_id,
  -- From the runtime putting it on its stream to its start.
  start_ns - submitted_ns AS queued_ns,
  -- For a kernel, how often its op had run on the device before.
  execution_index,
  step.step_index
FROM described
LEFT JOIN kernel_numbers USING (capture_id, task_index)
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS step USING (capture_id, task_index)
ORDER BY start_ns, task_index
