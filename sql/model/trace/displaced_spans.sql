-- Spans that go to an extra lane, because a viewer drops one of two that partly overlap.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: stored.
{% import 'macros/intervals.sql' as intervals %}
{% set lane = 'capture_id, pid, tid' %}
{% set FIRST_EXTRA_TID = 2 ** 30 %}
WITH
  outlasted AS (
    SELECT {{ lane }}, span_id, start_ns, duration_ns, start_ns + duration_ns AS end_ns
    FROM {{ ref('model.nestable_spans') }}
    QUALIFY {{ intervals.is_outlasted(lane) }}
  ),

  neighbours AS (
    SELECT
      *,
      start_ns >= coalesce({{ intervals.reach(lane, 'start_ns', 'end_ns', 'span_id') }}, 0) AS opens_cluster,
      count(*) OVER (
        PARTITION BY {{ lane }}
        ORDER BY start_ns
        RANGE BETWEEN CURRENT ROW AND duration_ns - 1 FOLLOWING
      ) AS crowd
    FROM outlasted
  ),

  clusters AS (
    SELECT
      *,
      count(*) FILTER (opens_cluster) OVER in_order AS cluster,
      row_number() OVER in_order AS position
    FROM neighbours
    WINDOW in_order AS (PARTITION BY {{ lane }} ORDER BY start_ns, end_ns DESC, span_id DESC)
  ),

  -- No span overlaps one that is a whole crowd further on, so they can take the lanes in turn.
  dealt AS (
    SELECT
      {{ lane }},
      span_id,
      (position - min(position) OVER same_cluster) % max(crowd) OVER same_cluster + 2 AS lane_number
    FROM clusters
    WINDOW same_cluster AS (PARTITION BY {{ lane }}, cluster)
  )

SELECT
  {{ lane }},
  span_id,
  -- Which of its thread's lanes it goes to. The thread's own is 1.
  lane_number,
  -- That lane's number in the process.
  {{ FIRST_EXTRA_TID }} + dense_rank() OVER (PARTITION BY capture_id ORDER BY pid, tid, lane_number) AS extra_tid
FROM dealt
