-- The events that the framework adds to CANN's, with the columns of `events`.
-- Grain: one row per event.
-- Key: none.
{% import 'macros/events.sql' as events %}
WITH
  origins AS (
    FROM {{ ref('model.trace_origins') }}
  ),

  placed_spans AS (
    SELECT span.* REPLACE (coalesce(displaced.extra_tid, span.tid) AS tid)
    FROM {{ ref('model.torch_spans') }} AS span
    LEFT JOIN {{ ref('model.torch_displaced_spans') }} AS displaced USING (capture_id, span_id)
  )

{{ events.metadata(ref('model.torch_metadata_events')) }}
UNION ALL
{{ events.spans('placed_spans', has_category=true) }}
UNION ALL
{{ events.arrows(ref('model.torch_arrows')) }}
