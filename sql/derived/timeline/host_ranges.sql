-- The named stretches of a program's own time. A Python thread that runs no op, such as a
-- watchdog's, says nothing about the device.
-- Grain: one row per marker, range, Python call or garbage collection.
-- Key: none.
WITH
  working_threads AS (
    SELECT DISTINCT capture_id, thread_id FROM {{ ref('derived.framework.ranges') }}
  )

SELECT capture_id, name, start_ns, duration_ns
FROM {{ ref('core.markers') }}
UNION ALL
SELECT op.capture_id, names.text, start_ns, end_ns - start_ns
FROM {{ ref('derived.framework.ranges') }} AS op
LEFT JOIN {{ ref('core.texts') }} AS names
  ON op.capture_id = names.capture_id AND op.name_id = names.text_id
UNION ALL
SELECT capture_id, names.name, start_ns, end_ns - start_ns
FROM {{ ref('core.python_calls') }} AS frame
SEMI JOIN working_threads USING (capture_id, thread_id)
JOIN {{ ref('core.python_functions') }} AS names USING (capture_id, function_id)
UNION ALL
SELECT capture_id, 'garbage collection', start_ns, end_ns - start_ns
FROM {{ ref('core.garbage_collections') }}
