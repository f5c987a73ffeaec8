-- How often each kernel's op had run on its device before. Ops are told apart by name alone.
-- Grain: one row per execution of a kernel.
-- Key: capture_id, task_index.
-- Storage: stored.
-- Needs: core.tasks.
WITH
  ops AS (
    SELECT
      capture_id, task_kind_id,
      min(task_kind_id) OVER (PARTITION BY capture_id, op_name) AS op_number
    FROM {{ ref('core.task_kinds') }}
    WHERE is_kernel
  )

SELECT
  capture_id,
  task_index,
  row_number() OVER (PARTITION BY capture_id, device_id, op_number ORDER BY start_ns, task_index)
    - 1 AS execution_index
FROM {{ ref('core.tasks') }} AS task
JOIN ops USING (capture_id, task_kind_id)
