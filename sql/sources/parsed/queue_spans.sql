-- The two sides of the framework's task queue.
-- Into: core.queue_spans.
-- Needs: sources.parsed.merging.spans.
SELECT
  span.capture_id, row_index AS queue_index, category = 'dequeue' AS is_dequeue, correlation_id,
  text_id AS name_id, thread_id, start_ns, end_ns, false AS is_spliced
FROM (
  FROM {{ ref('sources.parsed.merging.spans') }} WHERE category IN ('enqueue', 'dequeue')
) AS span
LEFT JOIN {{ ref('sources.parsed.merging.texts') }} AS texts
  ON span.capture_id = texts.capture_id AND span.name = texts.spelling
