-- The trace with the framework's events.
-- Grain: one row per event.
-- Key: none.
-- Split: capture_id.
SELECT capture_id, json FROM {{ ref('export.trace.events') }}
