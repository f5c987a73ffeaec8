-- Where the arrows begin that end at a task or a collective. At level 0 they alone show its launch,
-- and in older releases only the operator that asked for it.
-- Grain: one row per task or collective whose call the trace lacks.
-- Key: capture_id, row_index.
-- Storage: temporary.
-- Needs: raw.parsed_events.
{% import 'sources/parsed/macros/trace.sql' as trace %}
WITH
  unlaunched AS MATERIALIZED (
    SELECT capture_id, row_index, pid, tid, start_ns
    FROM {{ trace.events("phase = 'X' AND category IS NULL AND level IS NULL") }} AS event
    ANTI JOIN {{ ref('sources.parsed.trace.calls') }} AS api_call USING (capture_id, connection_id)
    WHERE coalesce(process_role, 'tasks') <> 'other'
  ),

  ends AS MATERIALIZED (
    SELECT capture_id, unlaunched.row_index, category, flow_id
    FROM {{ trace.events("phase = 'f'") }} AS event
    JOIN unlaunched USING (capture_id, pid, tid, start_ns)
  ),

  starts AS (
    SELECT capture_id, category, flow_id, min(tid) AS thread_id, min(start_ns) AS at_ns
    FROM {{ trace.events("phase = 's'") }} AS event
    SEMI JOIN ends USING (capture_id, category, flow_id)
    WHERE tid BETWEEN 0 AND {{ 2 ** 30 - 1 }}
    GROUP BY ALL
    -- The framework takes a task's start for the id, and tasks can begin together.
    HAVING min(start_ns) = max(start_ns)
  )

SELECT
  capture_id,
  row_index,
  {% for name, categories in (
    ('launch', ['HostToDevice', 'async_acl_npu']), ('request', ['async_npu'])
  ) %}
  arg_max(thread_id, at_ns) FILTER (category IN {{ categories }}) AS {{ name }}_thread_id,
  max(at_ns) FILTER (category IN {{ categories }}) AS {{ name }}_ns,
  {% endfor %}
FROM ends
JOIN starts USING (capture_id, category, flow_id)
GROUP BY ALL
