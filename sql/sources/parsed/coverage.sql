-- How much is known of each device's kernels. The files do not show what the profiler lost.
-- Into: core.coverage.
WITH
  counted AS (
    SELECT DISTINCT capture_id, task_index, true AS is_counted
    FROM {{ ref('sources.parsed.counters.busy_cores') }}
  ),

  kernels AS (
    SELECT
      capture_id,
      device_id,
      count(*) AS kernel_count,
      count(op_name) AS named_count,
      count(coalesce(input_shapes, output_shapes)) AS shaped_count,
      count(is_counted) AS counted_count,
      count(*) FILTER (is_counted OR is_on_cores) AS countable_count
    FROM {{ ref('core.tasks') }} AS task
    JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
      USING (capture_id, task_kind_id)
    SEMI JOIN (FROM {{ ref('sources.parsed.files') }} WHERE is_alone) AS own USING (capture_id)
    LEFT JOIN counted USING (capture_id, task_index)
    GROUP BY ALL
  )

SELECT
  capture_id,
  device_id,
  unnest(['kernels_with_name', 'kernels_with_shapes', 'kernels_with_counters']) AS measure,
  unnest([named_count, shaped_count, counted_count]) AS found_count,
  unnest([kernel_count, kernel_count, countable_count]) AS total_count
FROM kernels
