-- The CANN process: host calls, a lane for each thread.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.calls.
{% import 'macros/trace.sql' as trace %}
WITH
  kinds AS (
    SELECT *, {{ trace.string('trace_name') }} AS name_json FROM {{ ref('core.call_kinds') }}
  )

SELECT
  capture_id,
  {{ trace.span_id('call', 'call_index') }} AS span_id,
  pid,
  thread_id::BIGINT AS tid,
  trace_name AS name,
  name_json,
  start_ns,
  duration_ns,
  concat('{"Thread Id":', thread_id, ',', trace_args, ',"connection_id":', call_index, '}') AS args,
  call_index
FROM {{ ref('core.calls') }} AS api_call
JOIN kinds USING (capture_id, call_kind_id)
JOIN {{ trace.process('CANN') }} AS process USING (capture_id)
WHERE NOT is_before_capture
