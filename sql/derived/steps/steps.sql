-- The steps of each device: those that the host marked, or else those that the device did.
-- Grain: one row per step and device.
-- Key: capture_id, step_index.
-- Storage: stored.
-- Needs: derived.steps.marks or core.iterations.
WITH
  totals AS (
    SELECT
      capture_id,
      step_index,
      min(start_ns) AS first_ns,
      max(start_ns + duration_ns) AS last_ns,
      count(*) AS task_count,
      count(*) FILTER (is_kernel) AS kernel_count
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('derived.steps.task_steps') }} AS step USING (capture_id, task_index)
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    GROUP BY ALL
  ),

  on_devices AS (
    SELECT
      capture_id, device_id, iteration_index AS step_index, iteration_id AS step_id,
      source, CASE WHEN NOT is_marked THEN model_id END AS model_id,
      CASE WHEN NOT is_marked THEN model_name END AS model_name,
      start_ns, end_ns, forward_start_ns, backward_end_ns
    FROM {{ ref('derived.steps.iterations') }}
  ),

  marked AS (
    SELECT mark.*, first_ns AS start_ns, last_ns AS end_ns
    FROM {{ ref('derived.steps.marks') }} AS mark
    JOIN totals USING (capture_id, step_index)
  )

SELECT
  step.*,
  -- Its tasks, and the kernels among them.
  coalesce(totals.task_count, 0) AS task_count,
  coalesce(totals.kernel_count, 0) AS kernel_count
FROM (FROM on_devices UNION ALL BY NAME FROM marked) AS step
LEFT JOIN totals USING (capture_id, step_index)
