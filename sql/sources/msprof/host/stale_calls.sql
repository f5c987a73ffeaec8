-- Calls that ended before collection began, other than those that built a model.
-- Grain: one row per call.
-- Key: capture_id, call_index.
WITH
  early AS (
    SELECT api_call.*, names.name
    FROM {{ ref('sources.msprof.host.calls') }} AS api_call
    JOIN {{ ref('sources.msprof.host.call_names') }} AS names
      USING (capture_id, level, type, item_id)
    WHERE api_call.start_ns < api_call.capture_start_ns
  )

SELECT early.capture_id, early.call_index
FROM early
ASOF LEFT JOIN (FROM early WHERE name = 'ModelLoad') AS model_load
  ON early.capture_id = model_load.capture_id
  AND early.thread_id = model_load.thread_id
  AND early.start_ns >= model_load.start_ns
WHERE early.end_ns < early.capture_start_ns
  AND early.end_ns > coalesce(model_load.end_ns, 0)
