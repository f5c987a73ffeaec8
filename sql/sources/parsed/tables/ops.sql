-- The executions of ops.
-- Grain: one row per execution.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_ops.
SELECT * EXCLUDE (file_id, is_collective, has_time)
FROM {{ ref('sources.parsed.tables.op_rows') }}
WHERE has_time AND NOT is_collective
