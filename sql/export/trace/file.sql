-- The trace, for Perfetto and MindStudio Insight.
-- Grain: one row per event.
-- Key: none.
-- Needs: core.processes.
SELECT json FROM {{ ref('export.trace.events') }} WHERE NOT is_framework
