-- The older kind of arrow: from the outermost call around a submission to its task.
-- Grain: one row per arrow.
-- Key: capture_id, target_span_id.
{% import 'macros/intervals.sql' as intervals %}
WITH
  outermost_calls AS (
    SELECT *, start_ns + duration_ns AS end_ns
    FROM {{ ref('derived.trace.spans.calls') }}
    WHERE duration_ns > 0
    QUALIFY end_ns > {{ intervals.reach('capture_id, tid', 'start_ns', 'end_ns', 'call_index') }}
  ),

  submissions AS (
    SELECT
      capture_id, thread_id::BIGINT AS thread_id, start_ns - queued_ns AS submitted_ns,
      -- The vendor's id, where the ids are known and fit their 16 bits.
      CASE
        WHEN stream_id IS NOT NULL AND task_id < 65536 AND batch_id < 65536
          THEN (stream_id::BIGINT << 32) + (task_id << 16) + batch_id
        ELSE {{ 2 ** 52 }} + task_index
      END AS flow_id,
      target.* LIKE 'target_%'
    FROM {{ ref('derived.trace.arrows.targets') }} AS target
    JOIN {{ ref('core.tasks') }} AS task USING (capture_id, task_index)
    WHERE is_task
  )

SELECT
  submission.* EXCLUDE (thread_id, submitted_ns),
  false AS is_framework,
  'acl_to_npu' AS name,
  'async_acl_npu' AS category,
  span_id AS source_span_id,
  pid AS source_pid,
  tid AS source_tid,
  start_ns AS source_ns,
  end_ns AS source_end_ns
FROM submissions AS submission
ASOF JOIN outermost_calls AS api_call
  ON submission.capture_id = api_call.capture_id
  AND submission.thread_id = api_call.tid
  AND submission.submitted_ns > api_call.start_ns
WHERE submitted_ns <= end_ns
