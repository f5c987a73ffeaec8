-- The marks of the task queue that lack their partners. The profiler starts and stops while the
-- queue is at work, so some are missing at the edges of any capture.
-- Grain: one row per kind of trouble.
-- Key: capture_id, code.
-- Needs: raw.torch_marks.
WITH
  sides AS (
    SELECT
      capture_id,
      thread_id,
      category >= 2 AS is_dequeue,
      count(*) AS mark_count,
      arg_min(category & 1, stream_offset) + 1 - arg_max(category & 1, stream_offset) AS edge_count
    FROM {{ ref('raw.torch_marks') }}
    GROUP BY ALL
  ),

  spans AS (
    SELECT capture_id, count(*) FILTER (NOT is_spliced) AS span_count
    FROM {{ ref('core.queue_spans') }}
    GROUP BY ALL
  ),

  entries AS MATERIALIZED (
    SELECT capture_id, correlation_id, min(is_dequeue) < max(is_dequeue) AS has_both_sides
    FROM {{ ref('core.queue_spans') }}
    GROUP BY ALL
  ),

  one_sided AS (
    SELECT capture_id, count(*) AS entry_count
    FROM entries
    JOIN (
      SELECT capture_id, min(correlation_id) AS first_id, max(correlation_id) AS last_id
      FROM entries
      WHERE has_both_sides
      GROUP BY ALL
    ) AS whole USING (capture_id)
    WHERE NOT has_both_sides AND correlation_id BETWEEN first_id AND last_id
    GROUP BY ALL
  )

SELECT
  capture_id,
  unnest(['queue_marks_lost', 'queue_marks_at_edges']) AS code,
  unnest([
    greatest(mark_count - 2 * coalesce(span_count, 0) - edge_count, entry_count), edge_count
  ])::BIGINT AS record_count
FROM (
  SELECT capture_id, sum(mark_count) AS mark_count, sum(edge_count) AS edge_count
  FROM sides
  GROUP BY ALL
) AS marks
LEFT JOIN spans USING (capture_id)
LEFT JOIN one_sided USING (capture_id)
