-- Every span, in the lane where it is drawn.
-- Grain: one row per span.
-- Key: none.
SELECT
  capture_id, span.pid, coalesce(displaced.extra_tid, span.tid) AS tid, name, name_json, start_ns,
  duration_ns, args, category, is_framework
FROM {{ ref('derived.trace.nestable_spans') }} AS span
LEFT JOIN {{ ref('derived.trace.displaced_spans') }} AS displaced USING (capture_id, span_id)
UNION ALL
SELECT * EXCLUDE (device_id), NULL, false FROM {{ ref('derived.trace.spans.overlap') }}
