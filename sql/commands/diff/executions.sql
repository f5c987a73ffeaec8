-- Every op that ran, under the name by which it is matched, with the round that it belongs to.
-- Grain: one row per side and execution.
{% import 'macros/answers.sql' as answers %}
{% set COLUMNS = 'side, device_key, step_key, start_ns, duration_ns' %}
WITH
  communicating AS (
    SELECT side AS its_side, op_name, kernel_name AS its_kernel_name, max(role) AS role
    FROM {{ ref('sources.msprof.matching.task_kinds') }}
    WHERE is_kernel AND role <> 'compute'
    GROUP BY ALL
  ),

  ops AS NOT MATERIALIZED (
    SELECT
      {{ COLUMNS }}, coalesce(name, {{ answers.UNNAMED }}) AS name,
      op_type, input_shapes AS shapes, coalesce(role, 'compute') AS kind
    FROM {{ ref('v1.device.kernels') }}
    LEFT JOIN communicating
      ON side = its_side
      AND name IS NOT DISTINCT FROM op_name AND kernel_name IS NOT DISTINCT FROM its_kernel_name
    UNION ALL
    SELECT
      {{ COLUMNS }}, regexp_replace(name, '_\d+_\d+_\d+$', ''), op_type,
      element_count || ' ' || data_type, 'communication'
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
WHERE kind <> 'helper'
