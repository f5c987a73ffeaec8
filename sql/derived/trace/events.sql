-- Every event of the trace, as columns and as JSON. Spans come before arrows, because Perfetto
-- ties an arrow to a span of no length only if it has read that span already.
-- Grain: one row per event.
-- Key: none.
{% import 'macros/events.sql' as events with context %}
WITH
  origins AS (
    FROM {{ ref('derived.trace.origins') }}
  )

{{ events.metadata(ref('derived.trace.metadata_events')) }}
UNION ALL
{{ events.spans(ref('derived.trace.placed_spans')) }}
UNION ALL
{{ events.counters(ref('derived.trace.counter_points')) }}
UNION ALL
{{ events.arrows(ref('derived.trace.arrows')) }}
