-- The texts of calls, with what ACL's names mean.
-- Into: core.call_kinds.
-- Needs: sources.parsed.merging.calls.
{% import 'macros/calls.sql' as calls %}
{% import 'macros/trace.sql' as trace %}
SELECT
  capture_id,
  call_kind_id,
  regexp_replace(trace_name, '^\w+@', '') AS name,
  CASE lower(kind.level) WHEN 'hccl' THEN 'communication' ELSE lower(kind.level) END AS level,
  item,
  CASE WHEN lower(kind.level) = 'acl' THEN {{ calls.acl_role('name') }} END AS role,
  trace_name,
  concat(
    '"Mode":' || {{ trace.string('mode') }} || ',',
    '"level":', {{ trace.string("coalesce(kind.level, 'N/A')") }},
    ',"id":', {{ trace.string("CASE lower(kind.level) WHEN 'acl' THEN name ELSE '0' END") }},
    ',"item_id":', {{ trace.string("coalesce(item, '0')") }}
  ) AS trace_args
FROM {{ ref('sources.parsed.merging.call_kinds') }} AS kind
