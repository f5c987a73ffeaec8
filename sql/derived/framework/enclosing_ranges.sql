-- What was open on its own thread when a range began, a task was asked for or memory allocated.
-- Grain: one row per range, module call, task or allocation.
-- Key: capture_id, kind, id.
-- Storage: temporary.
{% import 'macros/covering.sql' as covering %}
{% import 'macros/sweep.sql' as sweep %}
{% set INHERITED = ['stack_id', 'hierarchy_id', 'forward_index', 'backward_index'] %}
WITH
  operator_names AS (
    SELECT
      capture_id, text_id AS name_id, text_id AS operator_id,
      CASE WHEN NOT regexp_matches(text, '^aten::((new_)?empty|resize_)') THEN text_id END
        AS user_id
    FROM {{ ref('core.texts') }}
    WHERE contains(text, '::')
  ),

  ranges AS (
    SELECT
      capture_id, {{ sweep.RANGE }} AS kind, range_index AS id,
      range_index, name_id, operator_id, user_id, forward_index,
      CASE WHEN forward_thread IS NOT NULL THEN range_index END AS backward_index,
      nullif(call_stack_id, 0) AS stack_id,
      nullif(module_hierarchy_id, 0) AS hierarchy_id
    FROM {{ ref('core.ranges') }} AS torch_range
    LEFT JOIN operator_names USING (capture_id, name_id)
    LEFT JOIN {{ ref('derived.framework.forward_links') }} AS link USING (capture_id, range_index)
  ),

  places AS MATERIALIZED (
    SELECT
      capture_id, kind, id, opening.position,
      ranges.* EXCLUDE (capture_id, kind, id),
      CASE WHEN kind = {{ sweep.MODULE }} THEN id END AS module_index,
      closing.position AS last_position,
      closing.kernel_count - opening.kernel_count AS kernel_count,
      closing.device_ns - opening.device_ns AS device_ns
    FROM (FROM {{ ref('derived.framework.thread_sweep') }} WHERE NOT is_end) AS opening
    LEFT JOIN ranges USING (capture_id, kind, id)
    LEFT JOIN (FROM {{ ref('derived.framework.thread_sweep') }} WHERE is_end) AS closing
      USING (capture_id, kind, id)
  ),

  covered AS (
    {{ covering.innermost(
      'places', 'places',
      ['range_index', 'module_index', 'name_id', 'operator_id', 'user_id'] + INHERITED,
      counted=['range_index']
    ) }}
  )

SELECT
  capture_id,
  kind,
  id,
  -- The innermost range around it.
  outer_range_index AS parent_index,
  -- How many ranges are around it.
  range_index_count::INTEGER AS depth,
  -- The innermost module call around it.
  outer_module_index AS module_index,
  -- The innermost name with a namespace, or else the innermost name.
  coalesce(operator_id, outer_operator_id, name_id, outer_name_id)::INTEGER AS operator_id,
  -- The innermost such name that is of no operator which only allocates, as `aten::empty` does.
  outer_user_id::INTEGER AS user_id,
  {% for value in INHERITED %}
  coalesce({{ value }}, outer_{{ value }}) AS {{ value }},
  {% endfor %}
  -- What was launched inside it.
  coalesce(kernel_count, 0) AS kernel_count,
  coalesce(device_ns, 0) AS device_ns
FROM covered
