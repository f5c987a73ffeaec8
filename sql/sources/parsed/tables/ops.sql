-- The executions of ops.
-- Grain: one row per execution.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_ops.
SELECT * EXCLUDE (is_collective)
FROM {{ ref('sources.parsed.tables.op_rows') }}
WHERE NOT is_collective
