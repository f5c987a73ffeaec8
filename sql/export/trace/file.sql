-- The trace, for Perfetto and MindStudio Insight.
-- Grain: one row per event.
-- Key: none.
-- Split: capture_id.
-- Needs: core.processes.
SELECT capture_id, json FROM {{ ref('export.trace.events') }} WHERE NOT is_framework
