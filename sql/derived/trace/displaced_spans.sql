-- Spans that go to an extra lane, because a viewer drops one of two that partly overlap.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: stored.
{% import 'macros/lanes.sql' as lanes %}
{{ lanes.displaced(ref('derived.trace.nestable_spans'), ref('derived.trace.home_lanes')) }}
