-- Every event of every launch's trace: the names and order of its lanes, and its spans.
-- Grain: one row per event.
-- Key: none.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set place = blocks.LAUNCH ~ ', process, lane, tid' %}
WITH
  lanes AS (
    SELECT DISTINCT {{ place }}, lane_order
    FROM {{ ref('sources.msprof_op.trace.launch_spans') }}
    WHERE lane_order IS NOT NULL
  )

SELECT
  {{ place }}, name, colour_name, start_ns, duration_ns, args,
  -- The kind of event.
  'X' AS phase,
  -- Its place in the file.
  span_id AS position
FROM {{ ref('sources.msprof_op.trace.launch_spans') }}
UNION ALL
SELECT
  {{ place }}, 'thread_sort_index', NULL, NULL, NULL,
  json_object('sort_index', lane_order)::VARCHAR, 'M', -1
FROM lanes
UNION ALL
SELECT {{ place }}, 'thread_name', NULL, NULL, NULL, json_object('name', lane)::VARCHAR, 'M', -2
FROM lanes
WHERE process <> 'BLOCK'
