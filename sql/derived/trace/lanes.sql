-- Every lane of the trace, with its name.
-- Grain: one row per lane.
-- Key: capture_id, pid, tid.
-- Storage: stored.
{% import 'macros/trace.sql' as trace with context %}
WITH
  groups AS (
    SELECT capture_id, {{ trace.pid('Communication', 'device_id') }} AS pid, group_tid, group_name
    FROM {{ ref('derived.trace.group_lanes') }} AS lane
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
  ),

  named AS (
    SELECT
      lane.capture_id,
      lane.pid,
      lane.tid,
      CASE
        WHEN lane.pid & 31 = {{ trace.HOST }} THEN 'Thread ' || lane.tid
        WHEN groups.group_tid IS NULL AND lane.tid = {{ trace.FIRST_MODEL_LANE - 1 }} THEN 'Steps'
        WHEN groups.group_tid IS NULL AND lane.tid >= {{ trace.FIRST_MODEL_LANE }}
          THEN concat('Step Trace(Model ID:', lane.tid - {{ trace.FIRST_MODEL_LANE }}, ')')
        WHEN groups.group_tid IS NULL THEN 'Stream ' || lane.tid
        WHEN lane.tid > groups.group_tid THEN 'Plane ' || (lane.tid - groups.group_tid - 1)
        ELSE concat('Group ' || groups.group_name || ' ', 'Communication')
      END AS thread_name
    FROM {{ ref('derived.trace.home_lanes') }} AS lane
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
      {{ trace.pid('Overlap Analysis', 'device_id') }} AS pid,
      unnest(range({{ trace.OVERLAP_LANES | length }})) AS tid,
      unnest([
        {{ trace.OVERLAP_LANES | map('first') | map('literal') | join(', ') }}
      ]) AS thread_name
    FROM {{ ref('derived.trace.working_devices') }} AS device
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
  )

SELECT
  capture_id,
  pid,
  tid,
  -- The lane's name.
  thread_name,
  -- The lane that it is sorted with.
  tid AS home_tid
FROM (FROM named UNION ALL FROM overlap)
UNION ALL
SELECT capture_id, pid, extra_tid, concat(thread_name, ' (', lane_number, ')'), tid
FROM extra
JOIN named USING (capture_id, pid, tid)
