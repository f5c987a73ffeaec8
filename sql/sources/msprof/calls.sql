-- The calls whose times can be believed. Storing them would add a tenth to the database.
-- Into: core.calls.
-- Storage: view.
SELECT
  capture_id,
  call_index,
  names.call_kind_id,
  api_call.thread_id,
  api_call.start_ns,
  api_call.end_ns - api_call.start_ns AS duration_ns,
  stale.call_index IS NOT NULL AS is_before_capture
FROM {{ ref('sources.msprof.host.calls') }} AS api_call
JOIN {{ ref('sources.msprof.host.call_names') }} AS names USING (capture_id, level, type, item_id)
LEFT JOIN {{ ref('sources.msprof.host.stale_calls') }} AS stale USING (capture_id, call_index)
