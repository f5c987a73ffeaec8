-- Where and when each of the nestable spans is. Those are dear to plan, with their names and args.
-- Grain: one row per span.
-- Key: capture_id, span_id.
-- Storage: temporary.
SELECT capture_id, span_id, pid, tid, is_framework, start_ns, duration_ns
FROM {{ ref('derived.trace.nestable_spans') }}
