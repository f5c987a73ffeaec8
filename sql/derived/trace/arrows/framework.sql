-- Arrows from an enqueue to its dequeue, from a forward range to its backward one on another
-- thread, and from a range to what it launched.
-- Grain: one row per arrow.
-- Key: capture_id, flow_id.
-- Needs: core.ranges or core.queue_spans.
{% import 'macros/trace.sql' as trace %}
WITH
  sources AS NOT MATERIALIZED (
    SELECT
      capture_id, range_index,
      {{ trace.framework_span_id('range', 'range_index') }} AS source_span_id,
      thread_id AS source_tid, start_ns AS source_ns, end_ns AS source_end_ns
    FROM {{ ref('derived.framework.ranges') }}
  ),

  queued AS (
    SELECT
      capture_id, 'enqueue_to_dequeue' AS name, 'async_task_queue' AS category,
      {{ trace.framework_span_id('queue', 'enqueue_index') }} AS source_span_id,
      enqueue_thread_id AS source_tid, enqueue_start_ns AS source_ns,
      enqueue_end_ns AS source_end_ns,
      {{ trace.framework_span_id('queue', 'queue_index') }} AS target_span_id,
      NULL::BIGINT AS target_pid, thread_id AS target_tid, start_ns AS target_start_ns,
      end_ns AS target_end_ns
    FROM {{ ref('derived.framework.queue_entries') }}
    WHERE enqueue_index IS NOT NULL
  ),

  -- The engine's range and the function's within it share a number, and the inner one is meant.
  backwards AS (
    FROM {{ ref('derived.framework.ranges') }}
    WHERE forward_thread IS NOT NULL AND sequence_number >= 0 AND forward_index IS NOT NULL
    QUALIFY row_number() OVER (
      PARTITION BY capture_id, forward_index ORDER BY start_ns DESC, range_index
    ) = 1
  ),

  differentiated AS (
    SELECT
      forward.capture_id, 'fwdbwd', 'fwdbwd', forward.* LIKE 'source_%',
      {{ trace.framework_span_id('range', 'backward.range_index') }}, NULL, backward.thread_id,
      backward.start_ns, backward.end_ns
    FROM sources AS forward
    JOIN backwards AS backward
      ON forward.capture_id = backward.capture_id AND forward.range_index = backward.forward_index
    WHERE source_tid <> backward.thread_id
  ),

  targets AS (
    FROM {{ ref('derived.trace.arrows.targets') }} AS target
    JOIN {{ ref('derived.framework.task_ranges') }} AS link USING (capture_id, task_index)
  ),

  launched AS (
    SELECT
      capture_id, 'torch_to_npu', 'async_npu', sources.* LIKE 'source_%', targets.* LIKE 'target_%'
    FROM sources
    JOIN targets USING (capture_id, range_index)
  )

SELECT
  arrow.* REPLACE (coalesce(target_pid, pid) AS target_pid),
  true AS is_framework,
  -- CANN's arrows have the plain id of their target.
  {{ trace.framework_span_id('arrow', 'target_span_id') }} AS flow_id,
  pid AS source_pid
FROM (FROM queued UNION ALL FROM differentiated UNION ALL FROM launched) AS arrow
JOIN {{ trace.process('Python') }} AS process USING (capture_id)
