-- The CANN process: host calls, a lane for each thread.
-- Grain: one row per span.
-- Key: capture_id, span_id.
{% import 'sources/msprof/macros/codes.sql' as codes %}
{% import 'macros/trace.sql' as trace with context %}
WITH
  texts AS (
    SELECT
      capture_id, level, type, item_id,
      prefix || '@' || name AS span_name,
      {{ trace.string('span_name') }} AS name_json,
      concat(
        {{ trace.members({
          'Mode': trace.string('coalesce(acl_family, type_name)'),
          'level': trace.string('level_name'),
          'id': trace.string("CASE level WHEN " ~ codes.ACL_LEVEL ~ " THEN type_name ELSE '0' END"),
          'item_id': trace.string("coalesce(item, '0')"),
        }) }}
      ) AS shared_args
    FROM {{ ref('sources.msprof.host.call_names') }}
  )

SELECT
  {{ trace.span(
    'call', 'call_index', 'CANN', trace.HOST, 'thread_id',
    'span_name', 'name_json', 'api_call.start_ns', 'api_call.end_ns - api_call.start_ns'
  ) }},
  -- The span's details, as a JSON object.
  concat(
    '{"Thread Id":', thread_id, ',', shared_args, ',"connection_id":', call_index, '}'
  ) AS args
FROM {{ ref('sources.msprof.host.reported_calls') }} AS api_call
JOIN texts USING (capture_id, level, type, item_id)
JOIN {{ ref('sources.msprof.metadata.hosts') }} AS host USING (capture_id)
