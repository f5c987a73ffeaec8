-- Spans that go to an extra lane, because a viewer drops one of two that partly overlap.
-- Grain: one row per such span.
-- Key: capture_id, span_id.
-- Storage: stored.
{% import 'macros/intervals.sql' as intervals %}
{% import 'macros/rows.sql' as rows %}
{% set lane = 'capture_id, pid, tid' %}
{% set FIRST_EXTRA_TID = 2 ** 30 %}
WITH
  spans AS (
    SELECT {{ lane }}, span.span_id, span.start_ns, span.duration_ns, home.slot_ns
    FROM {{ ref('model.nestable_spans') }} AS span
    JOIN {{ ref('model.home_lanes') }} AS home USING ({{ lane }})
  ),

  outlasted AS (
    SELECT *, start_ns + duration_ns AS end_ns
    FROM ({{ intervals.outlasted('spans', lane, 'span_id') }})
  ),

  numbered AS (
    SELECT
      *,
      start_ns >= {{ intervals.reach(lane, 'start_ns', 'end_ns', 'span_id') }} AS opens_cluster,
      row_number() OVER (
        PARTITION BY {{ lane }} ORDER BY start_ns, end_ns DESC, span_id DESC
      ) AS position
    FROM outlasted
  ),

  last_of_each_start AS (
    SELECT {{ lane }}, start_ns, max(position) AS position FROM numbered GROUP BY ALL
  ),

  -- A span's crowd is itself and those that begin within it.
  clusters AS (
    SELECT
      span.*,
      latest.position - span.position + 1 AS crowd,
      sum(span.opens_cluster::INTEGER) OVER (
        PARTITION BY span.capture_id, span.pid, span.tid
        ORDER BY span.position
        ROWS UNBOUNDED PRECEDING
      ) AS cluster
    FROM numbered AS span
    ASOF JOIN last_of_each_start AS latest
      ON {{ rows.same('span', 'latest', lane.split(', ')) }}
      AND span.end_ns > latest.start_ns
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
  {{ FIRST_EXTRA_TID }}
    + dense_rank() OVER (PARTITION BY capture_id ORDER BY pid, tid, lane_number) AS extra_tid
FROM dealt
