-- How much of each device's work could be tied to the records that explain it.
-- Into: core.coverage.
WITH
  tasks AS (
    SELECT
      capture_id,
      device_id,
      count(submission_kind_id) AS launched_count,
      count(*) FILTER (is_kernel) AS kernel_count,
      count(*) FILTER (is_kernel AND is_named) AS named_count,
      count(coalesce(input_shapes, output_shapes)) FILTER (is_kernel) AS shaped_count,
      count(*) FILTER (is_kernel AND (counted.task_index IS NOT NULL OR is_on_cores))
        AS countable_count,
      count(counted.task_index) FILTER (is_kernel) AS counted_count
    FROM {{ ref('core.tasks') }} AS task
    JOIN {{ ref('sources.msprof.matching.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    LEFT JOIN (FROM {{ ref('sources.msprof.counters.core_counters') }} WHERE is_main) AS counted
      USING (capture_id, task_index)
    GROUP BY ALL
  ),

  counts AS (
    SELECT
      capture_id,
      device_id,
      unnest([
        ('tasks_with_launch', launched_count, launchless.lost_count),
        ('launches_with_task', launches.found_count, launches.lost_count),
        ('replayed_kernels_with_task', replays.found_count, replays.lost_count),
        ('kernels_with_name', named_count, kernel_count - named_count),
        ('kernels_with_shapes', shaped_count, kernel_count - shaped_count),
        ('kernels_with_counters', counted_count, countable_count - counted_count)
      ]::STRUCT(measure VARCHAR, found BIGINT, lacking BIGINT)[], recursive := true)
    FROM {{ ref('sources.msprof.metadata.devices') }} AS device
    LEFT JOIN tasks USING (capture_id, device_id)
    LEFT JOIN {{ ref('sources.msprof.completeness.launch_outcomes') }} AS launches
      USING (capture_id, device_id)
    LEFT JOIN {{ ref('sources.msprof.completeness.launchless_tasks') }} AS launchless
      USING (capture_id, device_id)
    LEFT JOIN {{ ref('sources.msprof.completeness.replay_outcomes') }} AS replays
      USING (capture_id, device_id)
  )

SELECT
  capture_id,
  device_id,
  -- What was looked for.
  measure,
  -- How many have it.
  coalesce(found, 0) AS found_count,
  -- How many should or could have it.
  found_count + coalesce(lacking, 0) AS total_count
FROM counts
WHERE measure <> 'replayed_kernels_with_task' OR found IS NOT NULL
