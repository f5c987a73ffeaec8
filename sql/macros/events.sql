{# Trace events, as columns and as JSON. Each macro gives one branch of a UNION ALL, and the query
   must have the rows of derived.trace.origins as `origins`. #}
{% import 'macros/clock.sql' as clock %}
{% import 'macros/trace.sql' as trace with context %}
{% set PLACE = "',\"pid\":', pid, ',\"tid\":', tid" %}

{% macro metadata(source) -%}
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
  concat('{"name":"', name, '"', {{ PLACE }}, ',"ph":"M","args":', args, '}') AS json
FROM {{ source }} AS event
WHERE name = 'time_origin'
  OR name LIKE 'process%' {{ trace.if_kept('event', 'pid', none) }}
  OR name LIKE 'thread%' {{ trace.if_kept('event', 'pid', 'tid') }}
{%- endmacro %}

{% macro spans(source, has_category=false) -%}
SELECT
  capture_id, 'X', name, {{ 'category' if has_category else 'NULL' }}, pid, tid, start_ns,
  duration_ns, NULL, args,
  concat(
    '{"name":', name_json, {{ PLACE }}, ',"ts":', {{ trace.ts('start_ns') }},
    ',"dur":', {{ clock.micros('duration_ns') }},
    {% if has_category %}
    ',"cat":"', category, '"',
    {% endif %}
    ',"ph":"X","args":', args, '}'
  )
FROM {{ source }} AS span
JOIN origins AS origin USING (capture_id)
WHERE true {{ trace.if_kept('span', 'pid', 'tid', 'start_ns', 'start_ns + duration_ns') }}
{%- endmacro %}

{% macro counters(source) -%}
SELECT
  capture_id, 'C', name, NULL, pid, tid, start_ns, NULL, NULL, args,
  concat(
    '{"name":"', name, '"', {{ PLACE }}, ',"ts":', {{ trace.ts('start_ns') }},
    ',"ph":"C","args":', args, '}'
  )
FROM (SELECT *, 0 AS tid FROM {{ source }}) AS point
JOIN origins AS origin USING (capture_id)
WHERE true {{ trace.if_kept('point', 'pid', none, 'start_ns', 'start_ns') }}
{%- endmacro %}

{% macro arrows(source) -%}
SELECT
  capture_id, phase, name, category, pid, tid, start_ns, NULL, flow_id, NULL,
  concat(
    '{"name":"', name, '"', {{ PLACE }}, ',"ts":', {{ trace.ts('start_ns') }}, ',"ph":"', phase,
    '","cat":"', category, '","id":', flow_id, CASE phase WHEN 'f' THEN ',"bp":"e"}' ELSE '}' END
  )
FROM (
  SELECT
    capture_id, name, category, flow_id,
    unnest(CASE WHEN is_turned THEN ['f', 's'] ELSE ['s', 'f'] END) AS phase,
    unnest([source_pid, target_pid]) AS pid,
    unnest([source_tid, target_tid]) AS tid,
    unnest([source_ns, target_ns]) AS start_ns
  FROM {{ source }} AS arrow
  WHERE true
    {{ trace.if_kept('arrow', 'source_pid', 'source_tid', 'source_ns', 'source_end_ns') }}
    {{ trace.if_kept('arrow', 'target_pid', 'target_tid', 'target_start_ns', 'target_end_ns') }}
) AS arrow_end
JOIN origins AS origin USING (capture_id)
{%- endmacro %}
