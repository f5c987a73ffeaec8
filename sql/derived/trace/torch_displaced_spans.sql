-- The framework's spans that go to an extra lane, because they partly overlap another.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: stored.
{% import 'macros/lanes.sql' as lanes %}
{{ lanes.displaced(ref('derived.trace.torch_spans'), ref('derived.trace.torch_home_lanes')) }}
