-- Each dequeue, with the enqueue that has its id.
-- Grain: one row per dequeue.
-- Key: capture_id, mark_index.
WITH
  enqueues AS (
    SELECT DISTINCT ON (capture_id, correlation_id) *
    FROM {{ ref('sources.torch_npu.queue.spans') }}
    WHERE NOT is_dequeue
    ORDER BY capture_id, correlation_id, mark_index DESC
  )

SELECT
  dequeue.* EXCLUDE (is_dequeue),
  enqueue.mark_index AS enqueue_index,
  enqueue.thread_id AS enqueue_thread_id,
  enqueue.start_ns AS enqueue_start_ns,
  enqueue.end_ns AS enqueue_end_ns
FROM {{ ref('sources.torch_npu.queue.spans') }} AS dequeue
LEFT JOIN enqueues AS enqueue USING (capture_id, correlation_id)
WHERE dequeue.is_dequeue
