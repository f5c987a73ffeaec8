-- The work of the kinds that both sides recorded. One device copies and clears memory with kernels
-- and another without, so between such devices those tasks count too.
-- Grain: one row per side and execution.
{% import 'macros/collectives.sql' as collectives %}
{% import 'macros/columns.sql' as columns %}
WITH
  -- A list of tasks can call a kernel by the name of its binary, and not by that of its op.
  binaries AS (
    SELECT DISTINCT
      CASE side WHEN 'base' THEN 'new' ELSE 'base' END AS side,
      op_name AS kernel_name,
      op_name AS listed_name
    FROM {{ ref('core.task_kinds') }}
    WHERE {{ basis.has_other_formats and not basis.has_types }}
  ),

  kinds AS (
    SELECT
      *,
      coalesce(listed_name, op_name, {{ columns.UNNAMED }}) AS name,
      CASE WHEN role = 'communication' THEN {{ collectives.kind('name') }} END AS collective_kind
    FROM {{ ref('core.task_kinds') }} AS kind
    LEFT JOIN binaries USING (side, kernel_name)
    WHERE {{ basis.has_kernels }} AND (is_op OR {{ basis.has_unnamed }}) AND (
      is_kernel AND role <> 'helper'
      {% if basis.is_by_operator %}
      OR role = 'compute' OR role = 'copy' AND {{ basis.has_copies }}
      {% endif %}
    )
  )

SELECT
  side,
  capture_id,
  task_index,
  {{ columns.key('device', 'task', 'device_id') }} AS device_key,
  {{ columns.key('step', 'task', 'step_index') }} AS step_key,
  start_ns,
  duration_ns,
  role AS kind,
  name,
  op_type,
  collective_kind,
  {{ 'input_shapes' if basis.has_shapes else 'NULL::VARCHAR' }} AS shapes,
  is_kernel,
  is_replay OR replay_number IS NOT NULL AS is_replay
FROM {{ ref('derived.tasks') }} AS task
JOIN kinds USING (side, capture_id, task_kind_id)
UNION ALL
SELECT
  op.side,
  op.capture_id,
  collective_index,
  {{ columns.key('device', 'op', 'device_id') }},
  {{ columns.key('step', 'step', 'step_index') }},
  start_ns,
  duration_ns,
  'communication',
  regexp_replace(name, '_\d+_\d+_\d+$', ''),
  op_type,
  kind,
  CASE WHEN {{ basis.has_shapes and basis.has_sizes }} THEN element_count || ' ' || data_type END,
  false,
  is_replay
FROM {{ ref('core.collectives') }} AS op
LEFT JOIN {{ ref('derived.steps.task_steps') }} AS step
  ON op.side = step.side AND op.capture_id = step.capture_id AND collective_index = step.task_index
-- The time of a fused collective is in its kernel's.
WHERE {{ basis.has_collectives }} AND NOT (is_fused AND {{ basis.is_by_operator }})
