-- The calls of a job's kernels that count, with what is known of their kind.
-- Grain: one row per side and call.
SELECT counted.*, task_kind_id, input_shapes, block_count
FROM (FROM {{ ref('commands.diff.loops.counted_calls') }} WHERE kind = 'compute') AS counted
JOIN {{ ref('core.tasks') }} AS task USING (side, capture_id, task_index)
JOIN {{ ref('core.task_kinds') }} AS kind USING (side, capture_id, task_kind_id)
