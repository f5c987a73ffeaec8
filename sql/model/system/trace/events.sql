-- Every event of the trace, as columns and as JSON. Spans come before arrows, because Perfetto
-- ties an arrow to a span of no length only if it has read that span already.
-- Grain: one row per event.
-- Key: none.
{% import 'macros/clock.sql' as clock %}
{% import 'macros/trace.sql' as trace %}
{% set place = "',\"pid\":', pid, ',\"tid\":', tid" %}
WITH
  origins AS (
    FROM {{ ref('model.trace_origins') }}
  ),

  arrow_ends AS (
    SELECT
      capture_id, name, category, flow_id,
      unnest(CASE WHEN is_turned THEN ['f', 's'] ELSE ['s', 'f'] END) AS phase,
      unnest([source_pid, target_pid]) AS pid,
      unnest([source_tid, target_tid]) AS tid,
      unnest([source_ns, target_ns]) AS start_ns
    FROM {{ ref('model.arrows') }} AS arrow
    WHERE true
      {{ trace.if_kept('arrow', 'source_pid', 'source_tid', 'source_ns', 'source_end_ns') }}
      {{ trace.if_kept('arrow', 'target_pid', 'target_tid', 'target_start_ns', 'target_end_ns') }}
  )

SELECT
  capture_id,
  -- The kind of event.
  'M' AS phase,
  name,
  NULL::VARCHAR AS category,
  pid,
  tid,
  NULL::BIGINT AS start_ns,
  NULL::BIGINT AS duration_ns,
  NULL::BIGINT AS flow_id,
  args,
  -- The event as it stands in the file.
  concat('{"name":"', name, '"', {{ place }}, ',"ph":"M","args":', args, '}') AS json
FROM {{ ref('model.metadata_events') }} AS event
WHERE name = 'time_origin'
  OR name LIKE 'process%' {{ trace.if_kept('event', 'pid', none) }}
  OR name LIKE 'thread%' {{ trace.if_kept('event', 'pid', 'tid') }}

UNION ALL

SELECT
  capture_id, 'X', name, NULL, pid, tid, start_ns, duration_ns, NULL, args,
  concat(
    '{"name":', name_json, {{ place }}, ',"ts":', {{ trace.ts('start_ns') }},
    ',"dur":', {{ clock.micros('duration_ns') }}, ',"ph":"X","args":', args, '}'
  )
FROM {{ ref('model.placed_spans') }} AS span
JOIN origins AS origin USING (capture_id)
WHERE true {{ trace.if_kept('span', 'pid', 'tid', 'start_ns', 'start_ns + duration_ns') }}

UNION ALL

SELECT
  capture_id, 'C', name, NULL, pid, tid, start_ns, NULL, NULL, args,
  concat(
    '{"name":"', name, '"', {{ place }}, ',"ts":', {{ trace.ts('start_ns') }},
    ',"ph":"C","args":', args, '}'
  )
FROM (SELECT *, 0 AS tid FROM {{ ref('model.counter_points') }}) AS point
JOIN origins AS origin USING (capture_id)
WHERE true {{ trace.if_kept('point', 'pid', none, 'start_ns', 'start_ns') }}

UNION ALL

SELECT
  capture_id, phase, name, category, pid, tid, start_ns, NULL, flow_id, NULL,
  concat(
    '{"name":"', name, '"', {{ place }}, ',"ts":', {{ trace.ts('start_ns') }}, ',"ph":"', phase,
    '","cat":"', category, '","id":', flow_id, CASE phase WHEN 'f' THEN ',"bp":"e"}' ELSE '}' END
  )
FROM arrow_ends
JOIN origins AS origin USING (capture_id)
