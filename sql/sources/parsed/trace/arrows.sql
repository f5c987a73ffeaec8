-- Where the arrows begin that end at a task or a collective. At level 0 they alone show its launch,
-- and in older releases only the operator that asked for it.
-- Grain: one row per task or collective that shares its id with no call.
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
  ),

  arrows AS (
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
  ),

  -- Before CANN 7.0 a call shares no id with its tasks, but their arrows begin with it.
  callers AS (
    SELECT
      capture_id, thread_id AS launch_thread_id, start_ns AS launch_ns,
      arg_max(row_index, duration_ns) AS caller_index, start_ns + max(duration_ns) AS caller_end_ns
    FROM {{ ref('sources.parsed.trace.calls') }}
    WHERE connection_id IS NULL
    GROUP BY capture_id, thread_id, start_ns
  )

FROM arrows LEFT JOIN callers USING (capture_id, launch_thread_id, launch_ns)
