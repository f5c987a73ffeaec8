{# Giving spans lanes in which they nest. CANN's spans and the framework's are dealt apart. #}
{% import 'macros/intervals.sql' as intervals %}
{% set FIRST_EXTRA_TID = 2 ** 30 %}

{% macro homes(spans) -%}
SELECT
  capture_id,
  pid,
  tid,
  -- When its first span begins.
  min(start_ns) AS first_ns,
  -- When its last span ends.
  max(start_ns + duration_ns) AS last_ns,
  -- A stretch of time in which few of its spans begin.
  {{ intervals.slot_ns() }} AS slot_ns
FROM {{ spans }}
GROUP BY ALL
{%- endmacro %}

{% macro displaced(spans, home_lanes) -%}
WITH
  -- A small number makes a shorter key to sort by than the process and the thread do.
  lanes AS MATERIALIZED (
    SELECT *, (row_number() OVER (ORDER BY capture_id, pid, tid))::INTEGER AS lane_id
    FROM {{ home_lanes }}
  ),

  spans AS (
    SELECT home.lane_id, span.span_id, span.start_ns, span.duration_ns, home.slot_ns
    FROM {{ spans }} AS span
    JOIN lanes AS home USING (capture_id, pid, tid)
  ),

  {{ intervals.dealt_to_extra_lanes('spans', 'lane_id') }}

SELECT
  capture_id,
  pid,
  tid,
  span_id,
  -- Which of its thread's lanes it goes to. The thread's own is 1.
  lane_number,
  -- That lane's number in the process.
  {{ FIRST_EXTRA_TID }}
    + dense_rank() OVER (PARTITION BY capture_id ORDER BY pid, tid, lane_number) AS extra_tid
FROM dealt
JOIN lanes USING (lane_id)
{%- endmacro %}
