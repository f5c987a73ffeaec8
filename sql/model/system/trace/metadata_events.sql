-- The names and the order of processes and lanes, and the origin of the trace's times.
-- Grain: one row per metadata event.
-- Key: capture_id, pid, tid, name.
{% import 'macros/trace.sql' as trace %}
WITH
  processes AS (
    SELECT capture_id, pid FROM {{ ref('model.lanes') }}
    UNION
    SELECT capture_id, pid FROM {{ ref('model.counter_points') }}
  ),

  labelled AS (
    SELECT
      *,
      nullif(pid & 31, {{ trace.HOST }}) AS device_id,
      CASE WHEN device_id IS NULL THEN 'CPU' ELSE 'NPU' END AS label
    FROM processes
  ),

  process_facts AS (
    SELECT
      capture_id, labelled.pid, 0::BIGINT AS tid,
      unnest(['process_name', 'process_labels', 'process_sort_index']) AS name,
      unnest([
        json_object('name', {{ trace.process_name('labelled.pid') }}),
        json_object('labels', concat(label, ' ' || device_id)),
        json_object('sort_index', labelled.pid >> 5 & 31)
      ]) AS args
    FROM labelled
    JOIN {{ ref('model.hosts') }} AS host USING (capture_id)
  ),

  lane_facts AS (
    SELECT
      capture_id, pid, tid,
      unnest(['thread_name', 'thread_sort_index']),
      unnest([json_object('name', thread_name), json_object('sort_index', home_tid)])
    FROM {{ ref('model.lanes') }}
  ),

  origins AS (
    SELECT
      capture_id, min(pid), 0, 'time_origin',
      json_object('epoch_ns', {{ "'0'" if options.absolute_time else 'origin_ns::VARCHAR' }})
    FROM processes
    JOIN {{ ref('model.trace_origins') }} AS origin USING (capture_id)
    GROUP BY capture_id, origin_ns
  )

SELECT
  capture_id,
  pid,
  tid,
  -- What the event sets.
  name,
  -- The value, as a JSON object.
  args::VARCHAR AS args
FROM (FROM process_facts UNION ALL FROM lane_facts UNION ALL FROM origins)
