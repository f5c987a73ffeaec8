-- The names and the order of processes and lanes, and the notes on the capture.
-- Grain: one row per metadata event.
-- Key: capture_id, pid, tid, name.
WITH
  used AS (
    SELECT capture_id, pid FROM {{ ref('derived.trace.lanes') }}
    UNION
    SELECT capture_id, pid FROM {{ ref('derived.trace.counter_values') }}
  ),

  processes AS MATERIALIZED (
    FROM {{ ref('derived.trace.processes') }} AS process SEMI JOIN used USING (capture_id, pid)
  )

SELECT
  capture_id, is_framework, pid, 0::BIGINT AS tid,
  unnest(['process_name', 'process_labels', 'process_sort_index']) AS name,
  unnest([
    json_object('name', process_name),
    json_object('labels', label),
    json_object('sort_index', sort_index)
  ])::VARCHAR AS args
FROM processes
UNION ALL
SELECT
  capture_id, is_framework, pid, tid,
  unnest(['thread_name', 'thread_sort_index']),
  unnest([json_object('name', thread_name), json_object('sort_index', home_tid)])::VARCHAR
FROM {{ ref('derived.trace.lanes') }}
UNION ALL
SELECT capture_id, min(is_framework), arg_min(pid, (is_framework, pid)), 0, name, args::VARCHAR
FROM processes
JOIN {{ ref('derived.trace.notes') }} AS note USING (capture_id)
GROUP BY capture_id, name, args
