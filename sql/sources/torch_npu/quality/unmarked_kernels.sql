-- The kernels that the queue's thread launched outside any entry, while both were being recorded.
-- An entry that has lost all its marks leaves no other sign.
-- Grain: one row per such kernel.
-- Key: capture_id, task_index.
-- Needs: core.queue_spans.
WITH
  queue_threads AS (
    SELECT capture_id, thread_id, min(start_ns) AS first_ns
    FROM {{ ref('derived.framework.queue_entries') }}
    WHERE enqueue_index IS NOT NULL
    GROUP BY ALL
  )

SELECT capture_id, task_index
FROM {{ ref('derived.framework.task_times') }} AS launch
JOIN queue_threads USING (capture_id, thread_id)
JOIN {{ ref('sources.torch_npu.quality.last_ranges') }} AS last_range USING (capture_id)
WHERE is_kernel AND requested_ns BETWEEN first_ns AND last_ns
