-- The CCU process: the loop groups and the waits of a device's collective units, on one lane.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.ccu_instructions.
{% import 'macros/ccu.sql' as ccu %}
{% import 'macros/trace.sql' as trace %}
SELECT
  capture_id,
  {{ trace.task_part_span_id('instruction', 'instruction_index') }} AS span_id,
  pid,
  0 AS tid,
  {{ ccu.name('part') }} AS name,
  concat('"', name, '"') AS name_json,
  start_ns,
  duration_ns,
  concat('{', {{ ccu.arguments('part', ':', 'MB/s', 2 ** 20) }}, '}') AS args
FROM {{ ref('core.ccu_instructions') }} AS part
JOIN {{ trace.process('CCU') }} AS process USING (capture_id, device_id)
WHERE start_ns IS NOT NULL
