-- The events that the framework adds to CANN's, with the columns of `events`.
-- Grain: one row per event.
-- Key: none.
{% import 'macros/events.sql' as events with context %}
WITH
  origins AS (
    FROM {{ ref('derived.trace.origins') }}
  ),

  placed_spans AS (
    SELECT span.* REPLACE (coalesce(displaced.extra_tid, span.tid) AS tid)
    FROM {{ ref('derived.trace.torch_spans') }} AS span
    LEFT JOIN {{ ref('derived.trace.torch_displaced_spans') }} AS displaced USING (capture_id, span_id)
  )

{{ events.metadata(ref('derived.trace.torch_metadata_events')) }}
UNION ALL
{{ events.spans('placed_spans', has_category=true) }}
UNION ALL
{{ events.arrows(ref('derived.trace.torch_arrows')) }}
