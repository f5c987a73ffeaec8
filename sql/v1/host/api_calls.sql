-- The CANN API calls on the host. The duration of a call includes the calls that are nested in it.
-- Grain: one row per API call.
-- Key: api_call_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('api_call') }},
  -- Identifies the API call.
  {{ columns.key('api_call', 'api_call', 'call_index') }} AS api_call_key,
  -- The name of the API. The launch of an operator has the name `launch`.
  names.name,
  -- The software layer of the API: `acl`, `model`, `node`, `communication` or `runtime`.
  names.level,
  -- The subject of the call: the operator name for a launch, or the model id for a model call.
  names.item,
  -- The thread that made the call.
  api_call.thread_id::BIGINT AS thread_id,
  {{ columns.times('api_call.start_ns', 'api_call.duration_ns', 'host.start_ns') }}
FROM {{ ref('core.calls') }} AS api_call
JOIN {{ ref('core.call_kinds') }} AS names USING (capture_id, call_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
