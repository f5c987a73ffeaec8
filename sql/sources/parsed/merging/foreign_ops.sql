-- The captures whose CSV file of ops is of another recording.
-- Grain: one row per such capture.
-- Key: capture_id.
-- Needs: raw.parsed_ops.
SELECT DISTINCT capture_id FROM {{ ref('sources.parsed.merging.op_matches') }} WHERE is_foreign
