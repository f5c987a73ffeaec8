-- Every event of every launch's trace: the names and order of its lanes, and its spans.
-- Into: core.launch_events.
-- Needs: sources.msprof_op.trace.traced_launches.
{% set PLACE = 'capture_id, launch_number, pid, tid, process_name, thread_name' %}
WITH
  spans AS MATERIALIZED (
    SELECT
      *,
      list_position(['AI CORE', 'AI CPU', 'BLOCK', 'HCCL', 'HCCL TASK'], process) AS pid,
      process AS process_name,
      lane AS thread_name
    FROM {{ ref('sources.msprof_op.trace.launch_spans') }}
  ),

  lanes AS (
    SELECT DISTINCT {{ PLACE }}, lane_order
    FROM spans
    WHERE lane_order IS NOT NULL
  )

SELECT
  {{ PLACE }}, name, args, duration_ns,
  'X' AS phase,
  start_ns AS offset_ns,
  colour_name AS colour,
  span_id AS position
FROM spans
UNION ALL BY NAME
SELECT
  {{ PLACE }},
  'M' AS phase,
  'thread_sort_index' AS name,
  json_object('sort_index', lane_order)::VARCHAR AS args,
  -1 AS position
FROM lanes
UNION ALL BY NAME
SELECT
  {{ PLACE }},
  'M' AS phase,
  'thread_name' AS name,
  json_object('name', thread_name)::VARCHAR AS args,
  -2 AS position
FROM lanes
WHERE process_name <> 'BLOCK'
