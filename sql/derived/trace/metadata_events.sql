-- The names and the order of processes and lanes, and the origin of the trace's times.
-- Grain: one row per metadata event.
-- Key: capture_id, pid, tid, name.
{% import 'macros/trace.sql' as trace with context %}
WITH
  processes AS (
    FROM {{ ref('derived.trace.processes') }}
  ),

  labelled AS (
    SELECT
      *,
      nullif(pid & 31, {{ trace.HOST }}) AS device_id,
      CASE WHEN device_id IS NULL THEN 'CPU' ELSE 'NPU' END AS label
    FROM processes
  ),

  process_facts AS (
    {{ trace.process_facts(
      'labelled.pid', trace.process_name('labelled.pid'), "concat(label, ' ' || device_id)",
      'labelled.pid >> 5 & 31'
    ) }}
    FROM labelled
    JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
  ),

  lane_facts AS (
    {{ trace.lane_facts(ref('derived.trace.lanes')) }}
  ),

  origins AS (
    {{ trace.origin_facts('processes') }}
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
