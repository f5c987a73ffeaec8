-- Every op that ran, under the name by which it is matched, with the round that it belongs to.
-- Grain: one row per side and execution.
{% import 'macros/columns.sql' as columns %}
WITH
  ops AS NOT MATERIALIZED (
    SELECT
      side,
      {{ columns.key('device', 'task', 'device_id') }} AS device_key,
      {{ columns.key('step', 'task', 'step_index') }} AS step_key,
      start_ns, duration_ns, coalesce(op_name, {{ columns.UNNAMED }}) AS name, op_type,
      input_shapes AS shapes, role AS kind
    FROM {{ ref('derived.tasks') }} AS task
    JOIN {{ ref('core.task_kinds') }} AS kinds USING (side, capture_id, task_kind_id)
    WHERE is_kernel AND role <> 'helper'
    UNION ALL
    SELECT
      side, device_key, step_key, start_ns, duration_ns, regexp_replace(name, '_\d+_\d+_\d+$', ''),
      op_type, element_count || ' ' || data_type, 'communication'
    FROM {{ ref('v1.communication.collectives') }}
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
  side,
  round_key,
  kind,
  {{ 'coalesce(op_type, name)' if basis.has_types else 'name' }} AS op,
  {{ 'shapes' if basis.has_shapes else 'NULL::VARCHAR' }} AS shapes,
  start_ns,
  duration_ns
FROM placed
