-- The kernels that each lone capture ran. Of launches, those on the busiest device.
-- Grain: one row per execution of a kernel, or launch.
-- Key: capture_id, task_index, launch_number.
WITH
  kinds AS (
    SELECT
      capture_id, task_kind_id,
      min(task_kind_id) OVER (PARTITION BY capture_id, op_name, input_shapes, input_data_types)
        AS kernel_id
    FROM {{ ref('core.task_kinds') }} AS kind
    SEMI JOIN {{ ref('derived.experiments.lone_captures') }} AS lone USING (capture_id)
    WHERE is_kernel
  ),

  launches AS (
    SELECT
      *,
      min(launch_number) OVER (PARTITION BY capture_id, device_id, kernel_name) AS kernel_id,
      sum(duration_ns) OVER (PARTITION BY capture_id, device_id) AS device_ns
    FROM {{ ref('core.launches') }}
  )

SELECT
  capture_id, task_index, step_index, duration_ns,
  -- The first kind of task, or the first launch, with its name and inputs.
  kernel_id,
  -- Puts the calls of a capture in order.
  start_ns AS place
FROM {{ ref('core.tasks') }} AS task
JOIN kinds USING (capture_id, task_kind_id)
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS step USING (capture_id, task_index)

UNION ALL BY NAME

SELECT
  capture_id, launch_number, duration_ns, kernel_id,
  row_number() OVER (PARTITION BY capture_id ORDER BY offset_ns, execution_index, launch_number)
    AS place
FROM launches
QUALIFY dense_rank() OVER (PARTITION BY capture_id ORDER BY device_ns DESC, device_id) = 1
