-- The calls into the operating system, which only their process tells from other spans.
-- Grain: one row per call.
-- Key: capture_id, row_index.
-- Needs: sources.parsed.trace.processes(name=OS Runtime API).
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id, row_index, name, coalesce(lane.thread_id, tid) AS thread_id, start_ns, duration_ns
FROM {{ trace.events("phase = 'X'") }} AS event
LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
WHERE process_name = 'OS Runtime API'
