-- The operator that each range works for. Backends split an operator differently, and name their
-- backward functions differently. So it is the outermost operator, and in the backward pass the
-- outermost one of the forward pass.
-- Grain: one row per side and range.
{% set THREAD = ['side', 'capture_id', 'thread_id'] %}
{% import 'macros/rows.sql' as rows %}
WITH
  named AS MATERIALIZED (
    SELECT
      op.side, op.capture_id, range_index, kind, thread_id, start_ns, end_ns, depth, is_backward,
      forward_thread, forward_index, module_index, input_shapes_id, input_types_id,
      names.text AS name
    FROM {{ ref('derived.framework.ranges') }} AS op
    LEFT JOIN {{ ref('core.texts') }} AS names
      ON op.side = names.side AND op.capture_id = names.capture_id AND op.name_id = names.text_id
    WHERE is_async IS NOT TRUE
  ),

  -- Parsed files do not tell annotations from operators, but the other side may.
  meanings AS (
    SELECT
      name,
      starts_with(name, 'autograd::engine::') AS is_engine,
      bool_or(kind = 'annotation') IS TRUE OR starts_with(name, 'ProfilerStep#') AS is_annotation,
      regexp_matches(name, '^\w+::[\w.]+$') AND NOT is_annotation AS is_operator
    FROM named
    GROUP BY name
  ),

  ranges AS NOT MATERIALIZED (
    FROM named JOIN meanings USING (name)
  ),

  outermost AS (
    FROM ranges
    WHERE is_operator AND end_ns > start_ns
    QUALIFY (end_ns <= max(end_ns) OVER (
      PARTITION BY {{ THREAD | join(', ') }}
      ORDER BY start_ns, depth
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )) IS NOT TRUE
  ),

  in_operators AS MATERIALIZED (
    SELECT
      op.side, op.capture_id, op.range_index, top.range_index AS call_index, top.name AS operator,
      top.input_shapes_id, top.input_types_id
    FROM named AS op
    ASOF JOIN outermost AS top
      ON {{ rows.same('op', 'top', THREAD) }} AND op.start_ns >= top.start_ns
    WHERE op.start_ns < top.end_ns AND op.depth >= top.depth
  ),

  -- After a backward function the engine sums up its gradients. Only a GPU's trace ties the
  -- engine's own range to the forward pass.
  functions AS (
    SELECT
      {{ THREAD | join(', ') }}, start_ns, forward_index,
      greatest(end_ns, last_value(CASE WHEN is_engine THEN end_ns END IGNORE NULLS) OVER (
        PARTITION BY {{ THREAD | join(', ') }} ORDER BY start_ns, depth
      )) AS end_ns
    FROM ranges
    WHERE is_engine OR forward_thread IS NOT NULL
    QUALIFY row_number() OVER (
      PARTITION BY {{ THREAD | join(', ') }}, start_ns ORDER BY depth DESC
    ) = 1
  ),

  in_functions AS (
    SELECT op.side, op.capture_id, op.range_index, func.forward_index, true AS is_in_function
    FROM named AS op
    ASOF JOIN functions AS func
      ON {{ rows.same('op', 'func', THREAD) }} AND op.start_ns >= func.start_ns
    WHERE op.start_ns < func.end_ns
  ),

  -- If one side cannot find the forward pass, neither looks for it.
  linking AS (
    SELECT count(DISTINCT side) FILTER (forward_index IS NOT NULL) = 2 AS is_linked FROM named
  ),

  passes AS (
    SELECT
      op.side, op.capture_id, op.range_index, op.module_index,
      CASE WHEN NOT is_annotation THEN name END AS own_name,
      op.is_backward OR is_in_function IS TRUE AS is_backward,
      CASE
        WHEN NOT (FROM linking) THEN NULL
        WHEN is_in_function THEN func.forward_index
        ELSE op.forward_index
      END AS forward_index
    FROM ranges AS op
    LEFT JOIN in_functions AS func USING (side, capture_id, range_index)
  ),

  forwards AS (
    SELECT side, capture_id, range_index AS forward_index, call_index, operator, module_index
    FROM named
    LEFT JOIN in_operators USING (side, capture_id, range_index)
  )

SELECT
  side,
  capture_id,
  range_index,
  -- An autograd function can launch a kernel with no operator in between.
  coalesce(forward.operator, own.operator, own_name) AS operator,
  coalesce(forward.call_index, own.call_index, range_index) AS call_index,
  is_backward,
  CASE
    WHEN NOT is_backward OR (FROM linking) THEN coalesce(op.module_index, forward.module_index)
  END AS module_index,
  CASE WHEN NOT is_backward THEN input_shapes_id END AS input_shapes_id,
  input_types_id
FROM passes AS op
LEFT JOIN in_operators AS own USING (side, capture_id, range_index)
LEFT JOIN forwards AS forward USING (side, capture_id, forward_index)
