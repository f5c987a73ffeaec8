-- The texts of calls, with what ACL's names mean.
-- Into: core.call_kinds.
{% import 'macros/calls.sql' as calls %}
{% import 'macros/trace.sql' as trace %}
{% import 'sources/msprof/macros/codes.sql' as codes %}
SELECT
  capture_id,
  call_kind_id,
  name,
  level_name AS level,
  item,
  CASE WHEN names.level = {{ codes.ACL_LEVEL }} THEN {{ calls.acl_role('name') }} END AS role,
  prefix || '@' || name AS trace_name,
  concat(
    '"Mode":', {{ trace.string('coalesce(acl_family, type_name)') }},
    ',"level":', {{ trace.string('level_name') }},
    ',"id":', to_json(CASE names.level WHEN {{ codes.ACL_LEVEL }} THEN type_name ELSE '0' END),
    ',"item_id":', {{ trace.string("coalesce(item, '0')") }}
  ) AS trace_args
FROM {{ ref('sources.msprof.host.call_names') }} AS names
