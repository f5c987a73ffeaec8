-- Every span, in the lane where it is drawn.
-- Grain: one row per span.
-- Key: none.
SELECT span.* REPLACE (coalesce(displaced.extra_tid, span.tid) AS tid)
FROM {{ ref('derived.trace.nestable_spans') }} AS span
LEFT JOIN {{ ref('derived.trace.displaced_spans') }} AS displaced USING (capture_id, span_id)
UNION ALL
FROM {{ ref('derived.trace.overlap_spans') }}
