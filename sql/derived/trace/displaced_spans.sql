-- Spans that go to an extra lane, because a viewer drops one of two that partly overlap.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: temporary.
-- Needs: derived.trace.home_lanes.
{% import 'macros/intervals.sql' as intervals %}
{% set FIRST_EXTRA_TID = 2 ** 30 %}
WITH
  -- A small number makes a shorter key to sort by than the process and the thread do.
  lanes AS MATERIALIZED (
    SELECT *, (row_number() OVER (ORDER BY capture_id, pid, tid))::INTEGER AS lane_id
    FROM {{ ref('derived.trace.home_lanes') }}
  ),

  spans AS (
    SELECT home.lane_id, span.span_id, span.start_ns, span.duration_ns, home.slot_ns
    FROM {{ ref('derived.trace.span_places') }} AS span
    JOIN lanes AS home USING (capture_id, pid, tid)
  ),

  dealt AS (
    {{ intervals.dealt_to_extra_lanes('spans', ['lane_id']) }}
  )

SELECT
  capture_id,
  pid,
  tid,
  span_id,
  -- Which of its thread's lanes it goes to. The thread's own is 1.
  lane_number,
  -- That lane's number in the process.
  {{ FIRST_EXTRA_TID }} + dense_rank() OVER (
    PARTITION BY capture_id, is_framework ORDER BY pid, tid, lane_number
  ) AS extra_tid
FROM dealt
JOIN lanes USING (lane_id)
