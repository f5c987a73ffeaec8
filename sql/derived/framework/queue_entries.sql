-- Each dequeue, with the enqueue that has its id.
-- Grain: one row per dequeue.
-- Key: capture_id, queue_index.
-- Needs: core.queue_spans.
WITH
  enqueues AS (
    SELECT DISTINCT ON (capture_id, correlation_id) *
    FROM {{ ref('core.queue_spans') }}
    WHERE NOT is_dequeue
    ORDER BY capture_id, correlation_id, queue_index DESC
  )

SELECT
  dequeue.* EXCLUDE (is_dequeue),
  enqueue.queue_index AS enqueue_index,
  enqueue.thread_id AS enqueue_thread_id,
  enqueue.start_ns AS enqueue_start_ns,
  enqueue.end_ns AS enqueue_end_ns
FROM {{ ref('core.queue_spans') }} AS dequeue
LEFT JOIN enqueues AS enqueue USING (capture_id, correlation_id)
WHERE dequeue.is_dequeue
