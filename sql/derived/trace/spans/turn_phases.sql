-- The phases of fused ops' turns, inside their tasks.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Needs: core.turn_phases.
{% import 'macros/trace.sql' as trace %}
SELECT
  capture_id,
  {{ trace.task_part_span_id('phase', 'phase_index') }} AS span_id,
  pid,
  coalesce(logical_stream_id, stream_id, {{ trace.NO_STREAM_LANE }}) AS tid,
  concat_ws(' ', phase, turn) AS name,
  {{ trace.string('name') }} AS name_json,
  start_ns,
  duration_ns,
  concat(
    '{', concat_ws(',', '"Physic Stream Id":' || stream_id, '"Task Id":' || task_id), '}'
  ) AS args
FROM {{ ref('core.turn_phases') }} AS part
JOIN {{ trace.process('Ascend Hardware') }} AS process USING (capture_id, device_id)
LEFT JOIN {{ ref('core.streams') }} AS stream USING (capture_id, stream_id)
