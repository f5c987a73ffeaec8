-- The costs that the host's records give: FLOPs that torch_npu noted around a call, or else those
-- of the PyTorch operator's shapes. They go to the call's main kernel.
-- Grain: one row per execution of such a kernel.
-- Key: capture_id, task_index.
{% import 'macros/shapes.sql' as shapes %}
WITH
  notes AS MATERIALIZED (
    SELECT
      capture_id, thread_id, marker_index, start_ns, start_ns + duration_ns AS end_ns,
      TRY_CAST(split_part(name, '-', 1) AS DOUBLE) AS flops
    FROM {{ ref('core.markers') }}
    WHERE domain = 'mfu_flops' AND isfinite(flops)
  ),

  requests AS (
    SELECT
      capture_id, task_index, coalesce(request.thread_id, task.thread_id) AS thread_id,
      coalesce(requested_ns, start_ns - queued_ns) AS start_ns
    FROM {{ ref('core.tasks') }} AS task
    SEMI JOIN notes USING (capture_id)
    LEFT JOIN {{ ref('core.task_requests') }} AS request USING (capture_id, task_index)
    WHERE NOT is_replay
  ),

  noted AS (
    SELECT capture_id, task_index, marker_index AS call_index, flops, 'recorded' AS flops_source
    FROM requests
    ASOF JOIN notes USING (capture_id, thread_id, start_ns)
    WHERE requests.start_ns <= notes.end_ns
  ),

  product_names AS (
    SELECT capture_id, text_id AS name_id, first_input
    FROM {{ ref('core.texts') }} AS names
    JOIN {{ ref('data.torch_products') }} AS product ON names.text = product.operator
  ),

  product_calls AS MATERIALIZED (
    SELECT capture_id, range_index, first_input, input_shapes_id, input_types_id
    FROM {{ ref('core.ranges') }} AS op
    JOIN product_names USING (capture_id, name_id)
  ),

  factors AS (
    SELECT
      op.*,
      ({{ shapes.parsed('shapes.text') }})[first_input:first_input + 1] AS inputs,
      split_part(types.text, ';', first_input) AS data_type
    FROM (SELECT DISTINCT * EXCLUDE (range_index) FROM product_calls) AS op
    {% for name in ('shapes', 'types') %}
    JOIN {{ ref('core.texts') }} AS {{ name }}
      ON op.capture_id = {{ name }}.capture_id AND op.input_{{ name }}_id = {{ name }}.text_id
    {% endfor %}
  ),

  products AS (
    SELECT
      capture_id, first_input, input_shapes_id, input_types_id, precision,
      2 * {{ shapes.elements('inputs[1]') }} * inputs[2][-1] AS flops,
      (
        {{ shapes.elements('inputs[1]') }} + {{ shapes.elements('inputs[2]') }}
          + flops / 2 / nullif(inputs[1][-1], 0)
      ) * bits / 8 AS size_bytes
    FROM factors
    LEFT JOIN {{ ref('data.tensor_types') }} AS types USING (data_type)
    WHERE len(inputs[2]) > 1 AND inputs[1][-1] = inputs[2][-2]
      AND (len(inputs[2]) = 2 OR inputs[1][:-3] = inputs[2][:-3])
  ),

  -- On an NPU the kernel is launched one range further in, as by `aclnnMm`.
  launching_ranges AS (
    SELECT capture_id, range_index, range_index AS call_index FROM product_calls
    UNION ALL
    SELECT child.capture_id, child.range_index, parent_index
    FROM {{ ref('derived.framework.ranges') }} AS child
    SEMI JOIN product_calls AS op
      ON child.capture_id = op.capture_id AND child.parent_index = op.range_index
    ANTI JOIN product_calls AS own
      ON child.capture_id = own.capture_id AND child.range_index = own.range_index
  ),

  shaped AS (
    SELECT
      capture_id, task_index, call_index, flops, size_bytes, precision,
      'operator_shapes' AS flops_source
    FROM {{ ref('derived.framework.task_ranges') }} AS link
    JOIN launching_ranges USING (capture_id, range_index)
    JOIN (SELECT *, range_index AS call_index FROM product_calls) AS op
      USING (capture_id, call_index)
    JOIN products USING (capture_id, first_input, input_shapes_id, input_types_id)
  ),

  candidates AS (
    SELECT
      cost.*, task.duration_ns, family,
      coalesce(
        family IN ('product', 'attention', 'convolution'), core_type IN ('AI_CORE', 'MIX_AIC'),
        false
      ) AS is_likely
    FROM {{ ref('core.tasks') }} AS task
    JOIN (FROM noted UNION ALL BY NAME FROM shaped) AS cost USING (capture_id, task_index)
    JOIN {{ ref('derived.kernels.kinds') }} AS op USING (capture_id, task_kind_id)
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE computes AND (op_class IS NULL OR is_likely)
    QUALIFY row_number() OVER (
      PARTITION BY capture_id, flops_source, cost.call_index
      ORDER BY is_likely DESC, task.duration_ns DESC, task_index
    ) = 1
  )

SELECT
  capture_id,
  task_index,
  arg_max(flops, flops_source = 'recorded') AS flops,
  arg_max(flops_source, flops_source = 'recorded') AS flops_source,
  max(size_bytes) AS size_bytes,
  max(precision) AS precision
FROM candidates
GROUP BY ALL
