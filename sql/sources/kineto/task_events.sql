-- The events of kernels, copies and memsets.
-- Grain: one row per task.
-- Key: capture_id, row_index.
{% import 'sources/kineto/macros/events.sql' as events %}
SELECT * REPLACE (coalesce(device_id, pid) AS device_id)
FROM {{ ref('sources.kineto.events') }} AS event
WHERE category IN {{ events.TASKS }}
  AND coalesce(event.device_id, pid) BETWEEN 0 AND {{ events.MOST_DEVICES - 1 }}
