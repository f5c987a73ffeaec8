-- Calls into CANN on the host. A call's duration includes the calls within it.
-- Grain: one row per call.
-- Key: api_call_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('api_call') }},
  -- Identifies the call.
  {{ columns.key('api_call', 'api_call', 'call_index') }} AS api_call_key,
  -- The API's name. The launch of an op is called `launch`.
  names.name,
  -- The software layer: `acl`, `model`, `node`, `communication` or `runtime`.
  names.level_name AS level,
  -- What the call was about: the op's name for a launch, the model's id for a model call.
  names.item,
  -- The thread that made the call.
  api_call.thread_id::BIGINT AS thread_id,
  {{ columns.times(
    'api_call.start_ns', '(api_call.end_ns - api_call.start_ns)', 'api_call.capture_start_ns'
  ) }}
FROM {{ ref('sources.msprof.host.calls') }} AS api_call
JOIN {{ ref('sources.msprof.host.call_names') }} AS names USING (capture_id, level, type, item_id)
