-- Every event of the trace, as columns and as JSON. Spans come before arrows, because Perfetto
-- ties an arrow to a span of no length only if it has read that span already.
-- Grain: one row per event.
-- Key: none.
{% import 'macros/events.sql' as events %}
WITH
  origins AS (
    FROM {{ ref('model.trace_origins') }}
  )

{{ events.metadata(ref('model.metadata_events')) }}
UNION ALL
{{ events.spans(ref('model.placed_spans')) }}
UNION ALL
{{ events.counters(ref('model.counter_points')) }}
UNION ALL
{{ events.arrows(ref('model.arrows')) }}
