-- The framework's spans. MindSpore gives its ranges no category and its process the id 1. Older
-- releases put a sort index before the id, as in `0_4321`.
-- Grain: one row per span.
-- Key: capture_id, row_index.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/parsed.sql' as parsed %}
{% import 'sources/parsed/macros/trace.sql' as trace %}
WITH
  spans AS (
    SELECT
      *,
      coalesce(process_name = 'MindSpore', category = '' AND pid = '1') AS is_mindspore,
      is_mindspore AND contains(name, 'ProfilerStep#') AS is_step
    FROM {{ trace.events(
      "phase = 'X' AND category IN " ~ (parsed.FRAMEWORK_CATEGORIES + ['']), is_framework=true
    ) }} AS event
    WHERE category <> '' OR is_mindspore
  )

SELECT
  capture_id,
  row_index,
  CASE WHEN category = '' OR is_step THEN 'cpu_op' ELSE category END AS category,
  CASE WHEN is_step THEN regexp_extract(name, 'ProfilerStep#.*') ELSE name END AS name,
  CASE WHEN NOT is_mindspore THEN TRY_CAST(split_part(pid, '_', -1) AS BIGINT) END AS pid,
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
FROM spans AS event
LEFT JOIN {{ ref('sources.parsed.trace.lanes') }} AS lane USING (capture_id, pid, tid)
