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
  names.level,
  -- What the call was about: the op's name for a launch, the model's id for a model call.
  names.item,
  -- The thread that made the call.
  api_call.thread_id::BIGINT AS thread_id,
  {{ columns.times('api_call.start_ns', 'api_call.duration_ns', 'host.start_ns') }}
FROM {{ ref('core.calls') }} AS api_call
JOIN {{ ref('core.call_kinds') }} AS names USING (capture_id, call_kind_id)
JOIN {{ ref('core.processes') }} AS host USING (capture_id)
