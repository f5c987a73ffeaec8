-- The calls that the vendor's reports show.
-- Grain: one row per call.
-- Key: capture_id, call_index.
SELECT api_call.*
FROM {{ ref('sources.msprof.host.calls') }} AS api_call
ANTI JOIN {{ ref('sources.msprof.host.stale_calls') }} AS stale USING (capture_id, call_index)
