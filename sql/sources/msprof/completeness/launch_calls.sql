-- The calls in which an op library launches an op.
-- Grain: one row per call.
-- Key: none.
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT capture_id, thread_id, begin_tick, end_tick
FROM {{ ref('raw.api_event') }} AS record
SEMI JOIN (
  FROM {{ ref('sources.msprof.host.call_names') }}
  WHERE level = {{ codes.NODE_LEVEL }} AND name = 'launch'
) AS known USING (capture_id, level, type, item_id)
WHERE level = {{ codes.NODE_LEVEL }}
