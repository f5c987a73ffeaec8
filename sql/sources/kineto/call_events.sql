-- The events of calls into the runtime or the driver.
-- Grain: one row per call.
-- Key: capture_id, row_index.
{% import 'sources/kineto/macros/events.sql' as events %}
SELECT
  capture_id, row_index, name, pid, thread_id, start_ns, duration_ns, correlation_id, external_id
FROM {{ ref('sources.kineto.events') }}
WHERE category IN {{ events.CALLS }}
