-- The events of the Python tracer.
-- Grain: one row per call.
-- Key: capture_id, call_index.
-- Storage: temporary.
SELECT capture_id, row_index AS call_index, thread_id, start_ns, end_ns, name, function_id
FROM {{ ref('sources.kineto.events') }} AS frame
JOIN {{ ref('sources.kineto.frame_names') }} AS names USING (capture_id, name)
WHERE category = 'python_function'
