-- The ranges, each with its place on its thread and what it launched. The backward pass runs
-- outside any module and line of Python, so it takes those of the forward pass.
-- Grain: one row per range.
-- Key: capture_id, range_index.
-- Storage: stored.
-- Needs: core.ranges.
{% import 'macros/sweep.sql' as sweep %}
WITH
  placed AS NOT MATERIALIZED (
    SELECT torch_range.*, around.* EXCLUDE (capture_id, kind, id, user_id)
    FROM {{ ref('core.ranges') }} AS torch_range
    JOIN {{ ref('derived.framework.enclosing_ranges') }} AS around
      ON torch_range.capture_id = around.capture_id AND torch_range.range_index = around.id
    WHERE around.kind = {{ sweep.RANGE }}
  ),

  -- A child that outlasts its parent counts until the parent's end.
  children AS (
    SELECT
      child.capture_id,
      child.parent_index AS range_index,
      sum(least(child.end_ns, parent.end_ns) - child.start_ns)::BIGINT AS duration_ns
    FROM placed AS child
    JOIN {{ ref('core.ranges') }} AS parent
      ON child.capture_id = parent.capture_id AND child.parent_index = parent.range_index
    WHERE NOT child.is_async
    GROUP BY ALL
  ),

  own_work AS (
    SELECT capture_id, range_index, sum(device_ns)::BIGINT AS device_ns
    FROM {{ ref('derived.framework.task_times') }} AS task
    JOIN {{ ref('derived.framework.task_ranges') }} AS link USING (capture_id, task_index)
    GROUP BY ALL
  ),

  forwards AS (
    SELECT capture_id, id AS forward_index, module_index, hierarchy_id, stack_id
    FROM {{ ref('derived.framework.enclosing_ranges') }} AS around
    SEMI JOIN {{ ref('derived.framework.forward_links') }} AS link
      ON around.capture_id = link.capture_id AND around.id = link.forward_index
    WHERE kind = {{ sweep.RANGE }}
  ),

  steps AS (
    SELECT op.capture_id, op.range_index, step.step_id
    FROM {{ ref('core.ranges') }} AS op
    ASOF JOIN (FROM {{ ref('derived.steps.range_marks') }} WHERE source = 'profiler_step') AS step
      ON op.capture_id = step.capture_id AND op.start_ns >= step.start_ns
    WHERE op.start_ns < step.end_ns
  )

SELECT
  op.* EXCLUDE (module_index, hierarchy_id, stack_id, backward_index),
  op.backward_index IS NOT NULL AS is_backward,
  {% for column in ('module_index', 'hierarchy_id', 'stack_id') %}
  coalesce(op.{{ column }}, forward.{{ column }}) AS {{ column }},
  {% endfor %}
  op.end_ns - op.start_ns - coalesce(children.duration_ns, 0) AS self_ns,
  coalesce(own_work.device_ns, 0) AS self_device_ns,
  -- The number of the profiler's step in which it began.
  steps.step_id
FROM placed AS op
LEFT JOIN children USING (capture_id, range_index)
LEFT JOIN own_work USING (capture_id, range_index)
LEFT JOIN steps USING (capture_id, range_index)
LEFT JOIN forwards AS forward USING (capture_id, forward_index)
