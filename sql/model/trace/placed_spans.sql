-- Every span, in the lane where it is drawn.
-- Grain: one row per span.
-- Key: none.
SELECT
  span.* REPLACE (
    coalesce(displaced.extra_tid, span.tid) AS tid,
    concat(span.thread_name, ' (' || displaced.lane_number || ')') AS thread_name
  ),
  -- The lane that it would be in if nothing overlapped it.
  span.tid AS home_tid
FROM {{ ref('model.nestable_spans') }} AS span
LEFT JOIN {{ ref('model.displaced_spans') }} AS displaced USING (capture_id, span_id)
UNION ALL
SELECT *, tid FROM {{ ref('model.overlap_spans') }}
