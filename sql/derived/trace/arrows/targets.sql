-- The spans on a device that an arrow from the host can end in.
-- Grain: one row per such span.
-- Key: capture_id, target_span_id.
SELECT
  capture_id, task_index, call_index, true AS is_task, span_id AS target_span_id, pid AS target_pid,
  tid AS target_tid, start_ns AS target_start_ns, start_ns + duration_ns AS target_end_ns
FROM {{ ref('derived.trace.spans.tasks') }}
WHERE has_arrow
UNION ALL
SELECT
  capture_id, collective_index, call_index, false, span_id, pid, tid, start_ns,
  start_ns + duration_ns
FROM {{ ref('derived.trace.spans.collectives') }}
