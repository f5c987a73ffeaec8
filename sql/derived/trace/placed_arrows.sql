-- Every arrow, between the lanes where its spans are drawn.
-- Grain: one row per arrow.
-- Key: capture_id, flow_id.
{% import 'macros/trace.sql' as trace %}
WITH
  arrows AS (
    FROM {{ ref('derived.trace.arrows.launches') }}
    UNION ALL BY NAME
    FROM {{ ref('derived.trace.arrows.framework') }}
  )

{{ trace.placed('arrows') }}
