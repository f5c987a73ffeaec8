-- The task of each row of a CSV file of ops. A row that no other file has is a task of its own.
-- Grain: one row per row of an op.
-- Key: capture_id, op_index.
-- Storage: stored.
-- Needs: raw.parsed_ops.
SELECT capture_id, op_index, coalesce(logged_index, op_index) AS task_index
FROM {{ ref('sources.parsed.merging.op_matches') }}
WHERE NOT is_foreign AND is_misplaced IS NOT TRUE
