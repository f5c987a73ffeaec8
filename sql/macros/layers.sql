{# The layers of each step of `devices`, as derived.steps.layers describes them. #}
{% from 'macros/thresholds.sql' import threshold %}
{% set STEP = 'capture_id, device_id, step_index' %}
{% set PASS = STEP ~ ', is_backward, pass' %}

{% macro of(devices) -%}
WITH
  -- A device without steps is taken as one.
  kernels AS MATERIALIZED (
    SELECT
      capture_id, device_id, coalesce(step_index, -1) AS step_index, start_ns, op_code, is_backward,
      family = 'attention' AS is_attention,
      row_number() OVER in_order AS position,
      count(CASE WHEN family IN ('product', 'convolution') THEN 1 END) OVER in_order AS matrix_count
    FROM {{ ref('derived.tasks') }} AS task
    SEMI JOIN {{ devices }} AS device USING (capture_id, device_id)
    JOIN (FROM {{ ref('derived.kernels.kinds') }} WHERE computes) AS op
      USING (capture_id, task_kind_id)
    LEFT JOIN (
      SELECT DISTINCT capture_id, device_id, true AS has_steps FROM {{ ref('derived.steps.steps') }}
    ) AS stepping USING (capture_id, device_id)
    WHERE task.step_index IS NOT NULL OR has_steps IS NULL
    WINDOW in_order AS (
      PARTITION BY capture_id, device_id, task.step_index
      ORDER BY start_ns, task_index
      ROWS UNBOUNDED PRECEDING
    )
  ),

  repeated_ops AS (
    SELECT
      {{ STEP }}, op_code, is_backward, is_attention,
      count(*) AS op_count,
      min(position) AS first_position,
      max(max(matrix_count)) OVER same_step > 0 AS has_matrices,
      list(op_count) OVER same_step AS op_counts
    FROM kernels
    GROUP BY {{ STEP }}, op_code, is_backward, is_attention
    HAVING op_count > 1
    WINDOW same_step AS (PARTITION BY {{ STEP }})
  ),

  -- An op that runs once in each layer: attention, or one whose count divides most of the others.
  anchor_ops AS (
    SELECT {{ STEP }}, op_code, has_matrices
    FROM repeated_ops
    WHERE is_attention OR NOT is_backward AND step_index >= 0 AND op_count > 2 AND (
      len([other FOR other IN op_counts IF other % op_count = 0])
        >= greatest(len(op_counts) * {{ threshold('layers', 'op_ratio') }}, 3)
    )
    QUALIFY row_number() OVER (
      PARTITION BY {{ STEP }}, is_backward
      ORDER BY is_attention IS TRUE DESC, op_count DESC, first_position
    ) = 1
  ),

  exchanges AS (
    SELECT capture_id, device_id, start_ns, start_ns AS exchanged_ns
    FROM {{ ref('core.collectives') }} AS op
    SEMI JOIN (FROM {{ ref('data.collective_kinds') }} WHERE is_point_to_point) AS kinds
      USING (kind)
  ),

  anchors AS (
    SELECT
      {{ STEP }}, is_backward, is_attention, position,
      exchanged_ns > lag(kernels.start_ns) OVER in_order AS follows_exchange,
      position - lag(position) OVER in_order AS length,
      matrix_count > lag(matrix_count) OVER in_order OR NOT has_matrices AS holds_matrix
    FROM kernels
    JOIN anchor_ops USING ({{ STEP }}, op_code)
    ASOF LEFT JOIN exchanges USING (capture_id, device_id, start_ns)
    WINDOW in_order AS (PARTITION BY {{ STEP }}, is_backward ORDER BY position)
  ),

  -- An optimizer's loop over the parameters repeats too, but multiplies no matrices.
  measured AS (
    SELECT *, quantile_disc(length, 0.5) OVER same_op AS usual_length
    FROM anchors
    WINDOW same_op AS (PARTITION BY {{ STEP }}, is_backward)
    QUALIFY usual_length > 1 AND (
      is_attention
      OR bool_and(holds_matrix) OVER same_op AND mad(length) OVER same_op = 0
    )
  ),

  -- A long break ends a pass through the model, and so does a send to the next stage.
  passes AS (
    SELECT
      {{ STEP }}, is_backward, position, usual_length,
      count(CASE
        WHEN follows_exchange OR length > usual_length * {{ threshold('layers', 'break_ratio') }}
          THEN 1
      END) OVER (PARTITION BY {{ STEP }}, is_backward ORDER BY position) AS pass
    FROM measured
  ),

  pass_anchors AS MATERIALIZED (
    SELECT {{ PASS }}, list(position ORDER BY position) AS positions
    FROM passes
    GROUP BY ALL
    HAVING count(*) > 1
  ),

  looks_back AS (
    SELECT
      {{ PASS }}, positions[1] AS first_position, positions[2] AS second_position,
      unnest(range(1, positions[2] - positions[1] + 1)) AS distance
    FROM pass_anchors
  ),

  -- A layer begins as far before its anchor as the first two layers are the same.
  lead_ins AS (
    SELECT
      {% for column in PASS.split(', ') %}
      look.{{ column }},
      {% endfor %}
      coalesce(
        min(distance) FILTER (first_op.op_code IS DISTINCT FROM second_op.op_code), max(distance)
      ) - 1 AS lead_in
    FROM looks_back AS look
    {% for name in ('first', 'second') %}
    LEFT JOIN kernels AS {{ name }}_op
      ON look.capture_id = {{ name }}_op.capture_id
      AND look.device_id = {{ name }}_op.device_id
      AND look.step_index = {{ name }}_op.step_index
      AND look.{{ name }}_position - distance = {{ name }}_op.position
    {% endfor %}
    GROUP BY ALL
  ),

  -- The last layer is as long as the one before it.
  cuts AS (
    SELECT
      {{ STEP }}, is_backward,
      len(positions) AS layer_count,
      unnest(positions || [2 * positions[-1] - positions[-2]]) - lead_in AS position,
      unnest(range(len(positions) + 1)) AS number
    FROM pass_anchors
    JOIN lead_ins USING ({{ PASS }})
  )

SELECT
  {{ STEP }},
  start_ns,
  max(CASE
    WHEN number = layer_count THEN NULL
    WHEN cuts.is_backward THEN layer_count - 1 - number
    ELSE number
  END)::INTEGER AS layer
FROM kernels
JOIN cuts USING ({{ STEP }}, position)
GROUP BY ALL
{%- endmacro %}

{# The ASOF condition that finds the row of `layer` for `op`. #}
{% macro holds(layer, op) -%}
{{ op }}.capture_id = {{ layer }}.capture_id
  AND {{ op }}.device_id = {{ layer }}.device_id
  AND coalesce({{ op }}.step_index, -1) = {{ layer }}.step_index
  AND {{ op }}.start_ns >= {{ layer }}.start_ns
{%- endmacro %}
