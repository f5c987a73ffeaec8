-- The events of operators and annotations.
-- Grain: one row per range.
-- Key: capture_id, row_index.
{% import 'sources/kineto/macros/events.sql' as events %}
FROM {{ ref('sources.kineto.events') }} WHERE category IN {{ events.RANGES }}
