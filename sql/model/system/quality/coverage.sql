-- How much of each device's work could be tied to the records that explain it.
-- Grain: one row per device and measure.
-- Key: capture_id, device_id, measure.
-- Storage: stored.
{% import 'macros/codes.sql' as codes %}
WITH
  tasks AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS task_count,
      count(kind_id) AS launched_count,
      count(*) FILTER (is_kernel) AS kernel_count,
      -- What ran as a kernel needs a name, whether or not it found one.
      count(*) FILTER (
        is_kernel OR NOT (is_op OR is_communication)
          AND (context_id <> {{ codes.NONE }} OR last_context_id IS NULL)
          AND regexp_matches(coalesce(runtime_type, device_type), '^(KERNEL|AI|MIX)')
      ) AS nameable_count,
      count(*) FILTER (is_kernel AND is_named) AS named_count,
      count(coalesce(input_shapes, output_shapes)) FILTER (is_kernel) AS shaped_count,
      count(*) FILTER (
        is_kernel AND (counted.task_index IS NOT NULL OR regexp_matches(core_type, 'CORE$|^MIX'))
      ) AS countable_count,
      count(counted.task_index) FILTER (is_kernel) AS counted_count
    FROM {{ ref('model.tasks') }} AS task
    JOIN {{ ref('model.descriptions') }} AS description USING (capture_id, description_id)
    LEFT JOIN (FROM {{ ref('model.core_counters') }} WHERE is_main) AS counted
      USING (capture_id, task_index)
    GROUP BY ALL
  ),

  executed_launches AS (
    SELECT capture_id, device_id, count(DISTINCT track_index) AS executed_count
    FROM {{ ref('model.matches') }}
    GROUP BY ALL
  ),

  counts AS (
    FROM {{ ref('model.devices') }} AS device
    LEFT JOIN tasks USING (capture_id, device_id)
    LEFT JOIN {{ ref('model.launch_counts') }} AS launches USING (capture_id, device_id)
    LEFT JOIN executed_launches USING (capture_id, device_id)
  )

SELECT
  capture_id,
  device_id,
  -- What was looked for.
  unnest([
    'tasks_with_launch', 'kernels_with_name', 'kernels_with_shapes', 'kernels_with_counters',
    'launches_with_task'
  ]) AS measure,
  -- How many have it.
  coalesce(
    unnest([launched_count, named_count, shaped_count, counted_count, executed_count]), 0
  ) AS found_count,
  -- How many could have it.
  coalesce(
    unnest([task_count, nameable_count, kernel_count, countable_count, launch_count]), 0
  ) AS total_count
FROM counts
