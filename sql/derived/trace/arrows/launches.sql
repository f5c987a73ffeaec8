-- Arrows from the call that launched something to where it ran.
-- Grain: one row per arrow.
-- Key: capture_id, flow_id.
SELECT
  capture_id,
  false AS is_framework,
  target_span_id AS flow_id,
  'HostToDevice' || flow_id AS name,
  'HostToDevice' AS category,
  span_id AS source_span_id,
  pid AS source_pid,
  tid AS source_tid,
  start_ns AS source_ns,
  start_ns + duration_ns AS source_end_ns,
  target.* LIKE 'target_%'
FROM {{ ref('derived.trace.spans.calls') }} AS source
JOIN {{ ref('derived.trace.arrows.targets') }} AS target USING (capture_id, call_index)
