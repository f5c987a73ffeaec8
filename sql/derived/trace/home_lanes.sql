-- The lanes that spans belong to, before any is moved to an extra lane.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: stored.
{% import 'macros/lanes.sql' as lanes %}
{{ lanes.homes(ref('derived.trace.nestable_spans')) }}
