-- Every chosen op that ran, under the name of its type, with the round that it belongs to.
-- Grain: one row per side and execution.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
WITH
  ops AS NOT MATERIALIZED (
    FROM {{ ref('commands.diff.timed_work') }}
    WHERE NOT ({{ sides.is_named(ignored_ops) }}){{ ' AND ' ~ sides.is_named(ops) if ops }}
  ),

  {% if basis.is_per_step %}
  -- An op between two steps, such as an eager update after a graph, goes with the one before it.
  placed AS NOT MATERIALIZED (
    SELECT *, step_key AS round_key FROM ops WHERE step_key IS NOT NULL
    UNION ALL
    SELECT op.*, CASE WHEN step.position < step.step_count THEN step.step_key END
    FROM (FROM ops WHERE step_key IS NULL) AS op
    ASOF LEFT JOIN {{ ref('commands.diff.ordered_steps') }} AS step
      ON op.side = step.side AND op.device_key = step.device_key AND op.start_ns >= step.start_ns
  )
  {% else %}
  placed AS NOT MATERIALIZED (
    SELECT *, device_key AS round_key FROM ops
  )
  {% endif %}

SELECT
  * EXCLUDE (name, op_type), {{ 'coalesce(op_type, name)' if basis.has_types else 'name' }} AS op
FROM placed
