-- The work that `--ops` and `--ignore-ops` leave, under the name that it is matched on.
-- Grain: one row per side and execution.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
SELECT
  * EXCLUDE (name, op_type), {{ 'coalesce(op_type, name)' if basis.has_types else 'name' }} AS op
FROM {{ ref('commands.diff.timed_work') }}
WHERE NOT ({{ sides.is_named(ignored_ops) }}){{ ' AND ' ~ sides.is_named(ops) if ops }}
