-- Every lane of the trace, with its name.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: temporary.
-- Needs: core.processes.
{% import 'macros/trace.sql' as trace %}
WITH
  groups AS (
    SELECT capture_id, pid, group_tid, group_name
    FROM {{ ref('derived.trace.group_lanes') }} AS lane
    JOIN {{ trace.process('Communication') }} AS process USING (capture_id, device_id)
  ),

  queue_threads AS (
    SELECT DISTINCT capture_id, thread_id AS tid, true AS is_framework, true AS is_queue
    FROM {{ ref('core.queue_spans') }}
    WHERE is_dequeue
  ),

  homes AS (
    SELECT
      capture_id, pid, tid, is_framework, process, device_id,
      -- The queue's threads come last, next to CANN's.
      CASE WHEN is_queue THEN max(tid) OVER (PARTITION BY capture_id, is_framework) + 1 ELSE tid END
        AS home_tid
    FROM {{ ref('derived.trace.home_lanes') }} AS lane
    JOIN {{ ref('derived.trace.processes') }} AS process USING (capture_id, pid, is_framework)
    LEFT JOIN queue_threads USING (capture_id, tid, is_framework)
  ),

  named AS (
    SELECT
      lane.capture_id,
      lane.pid,
      lane.tid,
      CASE
        WHEN process = 'Python GC' THEN process
        WHEN process = 'CCU' THEN 'Communication'
        WHEN device_id IS NULL THEN 'Thread ' || tid
        WHEN group_tid IS NULL AND tid = {{ trace.NO_STREAM_LANE }} THEN 'Stream N/A'
        WHEN group_tid IS NULL AND tid = {{ trace.FIRST_MODEL_LANE - 1 }} THEN 'Steps'
        WHEN group_tid IS NULL AND tid >= {{ trace.FIRST_MODEL_LANE }}
          THEN concat('Step Trace(Model ID:', tid - {{ trace.FIRST_MODEL_LANE }}, ')')
        WHEN group_tid IS NULL THEN 'Stream ' || tid
        WHEN tid > group_tid THEN 'Plane ' || (tid - group_tid - 1)
        ELSE concat('Group ' || group_name || ' ', 'Communication')
      END AS thread_name,
      -- The lane that it is sorted with.
      home_tid,
      is_framework
    FROM homes AS lane
    ASOF LEFT JOIN groups
      ON lane.capture_id = groups.capture_id
      AND lane.pid = groups.pid
      AND lane.tid >= groups.group_tid
  ),

  extra AS (
    SELECT DISTINCT capture_id, pid, tid, extra_tid, lane_number
    FROM {{ ref('derived.trace.displaced_spans') }}
  ),

  overlap AS (
    SELECT
      capture_id,
      pid,
      unnest(range({{ trace.OVERLAP_LANES | length }})) AS tid,
      unnest({{ trace.OVERLAP_LANES | map('first') | list }}) AS thread_name
    FROM {{ ref('derived.trace.working_devices') }} AS device
    JOIN {{ trace.process('Overlap Analysis') }} AS process USING (capture_id, device_id)
  )

FROM named
UNION ALL
SELECT *, tid, false FROM overlap
UNION ALL
SELECT
  capture_id, pid, extra_tid, concat(thread_name, ' (', lane_number, ')'), home_tid, is_framework
FROM extra
JOIN named USING (capture_id, pid, tid)
