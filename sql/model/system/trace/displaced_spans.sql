-- Spans that go to an extra lane, because a viewer drops one of two that partly overlap.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: stored.
{% import 'macros/intervals.sql' as intervals %}
{% set lane = 'capture_id, pid, tid' %}
{% set FIRST_EXTRA_TID = 2 ** 30 %}
WITH
  spans AS (
    SELECT {{ lane }}, span.span_id, span.start_ns, span.duration_ns, home.slot_ns
    FROM {{ ref('model.nestable_spans') }} AS span
    JOIN {{ ref('model.home_lanes') }} AS home USING ({{ lane }})
  ),

  {{ intervals.dealt_to_extra_lanes('spans', lane) }}

SELECT
  {{ lane }},
  span_id,
  -- Which of its thread's lanes it goes to. The thread's own is 1.
  lane_number,
  -- That lane's number in the process.
  {{ FIRST_EXTRA_TID }}
    + dense_rank() OVER (PARTITION BY capture_id ORDER BY pid, tid, lane_number) AS extra_tid
FROM dealt
