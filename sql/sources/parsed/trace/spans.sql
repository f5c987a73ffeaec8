-- The framework's spans.
-- Grain: one row per span.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
SELECT
  capture_id,
  row_index,
  category,
  name,
  TRY_CAST(pid AS BIGINT) AS pid,
  coalesce(lane.thread_id, tid) AS thread_id,
  start_ns,
  start_ns + duration_ns AS end_ns,
  connection_id AS correlation_id,
  sequence_number,
  forward_thread,
  input_shapes,
  input_types,
  call_stack,
  module_hierarchy,
  extra_arguments
FROM {{ trace.events(
  "phase = 'X' AND category IN " ~ parsed.FRAMEWORK_CATEGORIES, is_framework=true
) }} AS event
LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
