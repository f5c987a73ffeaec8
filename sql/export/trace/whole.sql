-- The trace with the framework's events.
-- Grain: one row per event.
-- Key: none.
SELECT json FROM {{ ref('export.trace.events') }}
