-- Every lane of the framework's processes, with its name.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: stored.
WITH
  queue_threads AS (
    SELECT DISTINCT capture_id, thread_id AS tid, true AS is_queue
    FROM {{ ref('sources.torch_npu.queue.spans') }}
    WHERE is_dequeue
  ),

  named AS (
    SELECT
      capture_id,
      lane.pid,
      tid,
      CASE WHEN lane.pid = profile.pid THEN 'Python' ELSE 'Python GC' END AS process_name,
      CASE WHEN lane.pid = profile.pid THEN 'Thread ' || tid ELSE 'Python GC' END AS thread_name,
      -- The queue's threads come last, next to CANN's.
      CASE WHEN is_queue THEN max(tid) OVER (PARTITION BY capture_id) + 1 ELSE tid END AS home_tid
    FROM {{ ref('derived.trace.torch_home_lanes') }} AS lane
    JOIN {{ ref('sources.torch_npu.metadata.profiles') }} AS profile USING (capture_id)
    LEFT JOIN queue_threads USING (capture_id, tid)
  ),

  extra AS (
    SELECT DISTINCT capture_id, pid, tid, extra_tid, lane_number
    FROM {{ ref('derived.trace.torch_displaced_spans') }}
  )

FROM named
UNION ALL
SELECT
  capture_id, pid, extra_tid, process_name, concat(thread_name, ' (', lane_number, ')'), home_tid
FROM extra
JOIN named USING (capture_id, pid, tid)
