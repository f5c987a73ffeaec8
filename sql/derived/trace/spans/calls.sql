-- The CANN process: host calls, a lane for each thread.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.calls.
{% import 'macros/trace.sql' as trace %}
WITH
  kinds AS (
    SELECT
      capture_id, call_kind_id, coalesce(trace_name, name, 'N/A') AS shown_name,
      {{ trace.string('shown_name') }} AS name_json, trace_args || ',' AS shared_args
    FROM {{ ref('core.call_kinds') }}
  )

SELECT
  capture_id,
  {{ trace.span_id('call', 'call_index') }} AS span_id,
  pid,
  coalesce(thread_id, 0)::BIGINT AS tid,
  shown_name AS name,
  name_json,
  start_ns,
  duration_ns,
  concat('{"Thread Id":', tid, ',', shared_args, '"connection_id":', call_index, '}') AS args,
  call_index
FROM {{ ref('core.calls') }} AS api_call
JOIN kinds USING (capture_id, call_kind_id)
JOIN {{ trace.process('CANN') }} AS process USING (capture_id)
WHERE NOT is_before_capture
