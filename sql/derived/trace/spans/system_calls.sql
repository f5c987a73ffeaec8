-- The calls into the operating system, a lane for each thread.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.system_calls.
{% import 'macros/trace.sql' as trace %}
SELECT
  capture_id,
  {{ trace.framework_span_id('system_call', 'call_index') }} AS span_id,
  pid,
  coalesce(thread_id, 0) AS tid,
  name,
  {{ trace.string('name') }} AS name_json,
  start_ns,
  duration_ns,
  '{}' AS args
FROM {{ ref('core.system_calls') }} AS system_call
JOIN {{ trace.process('OS Runtime API') }} AS process USING (capture_id)
