-- How many of each device's kernels could be tied to an operator.
-- Grain: one row per device of a PyTorch capture that ran kernels.
-- Key: capture_id, device_id.
-- Storage: stored.
-- Needs: derived.framework.captures.
SELECT
  capture_id,
  device_id,
  'kernels_with_torch_op' AS measure,
  count(link.range_index) AS found_count,
  count(*) AS total_count,
  -- Those that were launched and are no replays, and so could have been.
  count(queued_ns) FILTER (NOT is_replay) AS launched_count
FROM {{ ref('core.tasks') }} AS task
SEMI JOIN {{ ref('derived.framework.captures') }} AS capture USING (capture_id)
SEMI JOIN (FROM {{ ref('core.task_kinds') }} WHERE is_kernel) AS kind
  USING (capture_id, task_kind_id)
LEFT JOIN {{ ref('derived.framework.task_ranges') }} AS link USING (capture_id, task_index)
GROUP BY ALL
