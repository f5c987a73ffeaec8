-- The names and the order of the framework's processes and lanes. Where CANN has no events, it has
-- the origin of the trace's times too.
-- Grain: one row per metadata event.
-- Key: capture_id, pid, tid, name.
{% import 'macros/torch.sql' as torch %}
{% import 'macros/trace.sql' as trace with context %}
WITH
  processes AS (
    SELECT DISTINCT capture_id, pid, process_name FROM {{ ref('derived.trace.torch_lanes') }}
  ),

  process_facts AS (
    {{ trace.process_facts(
      'pid', 'process_name', "'CPU'",
      "CASE process_name WHEN 'Python' THEN 0 ELSE %d END" % torch.GC_SORT_INDEX
    ) }}
    FROM processes
  ),

  lane_facts AS (
    {{ trace.lane_facts(ref('derived.trace.torch_lanes')) }}
  ),

  origins AS (
    {{ trace.origin_facts('processes') }}
    HAVING capture_id NOT IN (SELECT capture_id FROM {{ ref('derived.trace.processes') }})
  )

SELECT capture_id, pid, tid, name, args::VARCHAR AS args
FROM (FROM process_facts UNION ALL FROM lane_facts UNION ALL FROM origins)
