-- The FLOPs and the bytes of each kind of kernel, from its shapes and the `form` of its row in
-- data/op_classes.csv. A multiplication and an addition are two FLOPs. A bias is not counted.
-- Grain: one row per kind of kernel whose shapes were recorded.
-- Key: capture_id, task_kind_id.
{% import 'macros/shapes.sql' as shapes %}
{# With a mask of this size, attention skips the part above the diagonal. #}
{% set CAUSAL_MASK = [2048, 2048] %}
WITH
  -- Without a type, an optional tensor that is absent looks like a scalar, and weighs as little.
  sizes AS (
    SELECT
      capture_id, task_kind_id,
      CASE WHEN count(tensor_bytes) = count(*) THEN sum(tensor_bytes) END AS size_bytes
    FROM (
      SELECT
        capture_id, task_kind_id, ({{ shapes.parsed('shape') }})[1] AS dimensions,
        {{ shapes.elements('dimensions') }} * bits / 8 AS tensor_bytes
      FROM {{ ref('core.tensors') }} AS tensor
      LEFT JOIN {{ ref('data.tensor_types') }} AS types USING (data_type)
      WHERE shape <> ''
    )
    GROUP BY ALL
  ),

  tensors AS MATERIALIZED (
    SELECT
      capture_id, task_kind_id, form, weights, result, is_hf32,
      {% for role in ('input', 'output') %}
      {{ shapes.parsed(role ~ '_shapes') }} AS {{ role }}s,
      string_split({{ role }}_formats, ';') AS {{ role }}_formats,
      {% endfor %}
      string_split(input_data_types, ';') AS data_types
    FROM {{ ref('derived.kernels.kinds') }} AS op
    JOIN (FROM {{ ref('data.op_classes') }} WHERE form IS NOT NULL) AS class USING (op_class)
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    WHERE input_shapes IS NOT NULL
  ),

  matrices AS (
    SELECT
      *,
      {{ shapes.as_matrix('inputs[1]', 'input_formats[1]') }} AS a,
      {{ shapes.as_matrix('inputs[2]', 'input_formats[2]') }} AS b,
      {{ shapes.as_matrix('outputs[1]', 'output_formats[1]') }} AS c
    FROM tensors
    -- A first input of INT32 holds packed numbers.
    WHERE form NOT LIKE '%attention%' AND form <> 'convolution' AND data_types[1] <> 'INT32'
      -- A single tile can be nearly all padding.
      AND (contains(input_formats[1], 'FRACTAL') AND least(inputs[1][-4], inputs[1][-3]) = 1)
        IS NOT TRUE
      AND (contains(output_formats[1], 'FRACTAL') AND outputs[1][-4] = 1) IS NOT TRUE
  ),

  -- Transposed or not, A has m times k elements for each matrix of its batch.
  products AS (
    SELECT
      capture_id, task_kind_id,
      2 * CASE
        WHEN least(len(a), len(b), coalesce(len(c), 0)) < 2 THEN NULL
        WHEN form = 'gathered_product' THEN {{ shapes.elements('c') }} * a[-1]
        WHEN form = 'weights' AND len(b) = 3
          THEN {{ shapes.elements('a') }} * b[2] * b[3] / nullif(a[-1], 0)
        WHEN form = 'grouped_product' AND coalesce(len(outputs[2]), 0) = 0
          THEN {{ shapes.elements('a') }} * c[-1]
        WHEN form = 'product' THEN {{ shapes.elements('a') }} * c[-1] * CASE
          WHEN c[-2] IN (a[-2], a[-1]) AND len(c) > 2
            THEN greatest(list_product(c[:-3]) / nullif(coalesce(list_product(a[:-3]), 1), 0), 1)
          ELSE 1
        END
      END AS flops,
      CASE
        WHEN contains(concat(input_formats[1], output_formats[1]), 'FRACTAL') THEN 'padded_shapes'
        ELSE 'shapes'
      END AS flops_source
    FROM matrices
  ),

  -- Each weight is used once at each position of the result. Tensor 0 is the output. A single
  -- block of channels can be nearly all padding, and so can the weights of groups.
  convolutions AS (
    SELECT
      capture_id, task_kind_id,
      (outputs[:1] || inputs)[weights + 1] AS kernel,
      (outputs[:1] || inputs)[result + 1] AS image,
      (output_formats[:1] || input_formats)[result + 1] AS image_format,
      CASE WHEN weights = 2 AND result = 3 THEN outputs[1] ELSE inputs[1] END AS source,
      2 * {{ shapes.elements('kernel') }} * {{ shapes.elements('image') }} / nullif(CASE
        WHEN len(kernel) < 4 OR len(outputs[1]) = 0 THEN NULL
        WHEN contains(image_format, 'C1HWC0') THEN CASE
          WHEN source[-4] > 1 AND kernel[-3]::DOUBLE * kernel[-2] >= image[-4]::DOUBLE * image[-1]
            THEN image[-4]::DOUBLE * image[-1]
        END
        WHEN regexp_matches(image_format, 'NCD?HW$') THEN image[2]
        WHEN regexp_matches(image_format, 'ND?HWC$') THEN image[-1]
      END, 0) AS flops,
      CASE WHEN contains(image_format, 'C0') THEN 'padded_shapes' ELSE 'shapes' END AS flops_source
    FROM tensors
    WHERE form = 'convolution'
  ),

  attention_inputs AS (
    SELECT
      capture_id, task_kind_id, form, inputs[1] AS q, inputs[2] AS k, inputs[3] AS v,
      [
        inputs[place] FOR place IN range(4, len(inputs) + 1)
        IF len(inputs[place]) > 1 AND data_types[place] IN ('BOOL', 'UINT8', 'INT8')
      ][1] AS mask,
      -- The softmax's statistics are [batch, heads, queries, 8] in every layout of equal lengths.
      [
        shape FOR shape IN (outputs[:1] || inputs[5:]) IF len(shape) = 4 AND shape[4] = 8
      ][1] AS softmax,
      len([shape FOR shape IN (inputs[4:]) IF len(shape) > 0 AND shape IS DISTINCT FROM mask])
        AS other_count
    FROM tensors
    WHERE form LIKE '%attention%'
  ),

  -- Where further inputs give the lengths, as with a cache, the shapes do not.
  attention_lengths AS (
    SELECT
      *,
      CASE
        WHEN (len(k) = len(q) AND len(v) = len(q)) IS NOT TRUE THEN NULL
        WHEN form = 'inference_attention'
          THEN CASE WHEN other_count = 0 AND len(q) = 3 AND q[3] > {{ shapes.HEAD_SIZE }} THEN 2 END
        WHEN len(q) = 4 AND q[2:3] = softmax[2:3] AND (q[2] <> q[3] OR k[2] = k[3]) THEN 3
        WHEN q[:2] = [softmax[1], softmax[3]] AND (len(q) = 3 OR q[2] <> q[3]) THEN 2
        WHEN len(q) = 3 AND q[:2] = [softmax[3], softmax[1]] THEN 1
      END AS axis
    FROM attention_inputs
  ),

  -- Two products forward, and five backward.
  attentions AS (
    SELECT
      capture_id, task_kind_id,
      2 * {{ shapes.elements('q') }} * k[axis] * CASE form
        WHEN 'attention_gradient' THEN 3 + 2 * v[-1] / nullif(k[-1], 0)
        ELSE 1 + v[-1] / nullif(k[-1], 0)
      END * CASE
        WHEN mask IS NULL THEN 1
        WHEN mask[-2:] = {{ CAUSAL_MASK }} AND q[axis] = k[axis] THEN 0.5
      END AS flops,
      CASE WHEN mask IS NULL THEN 'shapes' ELSE 'causal_shapes' END AS flops_source
    FROM attention_lengths
  ),

  counted AS (
    FROM products
    UNION ALL
    SELECT capture_id, task_kind_id, flops, flops_source FROM convolutions
    UNION ALL
    FROM attentions
  )

SELECT
  capture_id,
  task_kind_id,
  flops,
  CASE WHEN flops IS NOT NULL THEN flops_source END AS flops_source,
  -- An op that indexes, or reads a cache or some experts, touches only a part of its tensors.
  CASE WHEN reads_all IS NOT FALSE THEN size_bytes END AS size_bytes,
  CASE WHEN precision = 'fp32' AND is_hf32 THEN 'hf32' ELSE precision END AS precision,
  -- Whether it does nothing that takes time but read and write those bytes.
  op.family IN ('elementwise', 'optimizer') AS only_moves,
  is_expert
FROM {{ ref('derived.kernels.kinds') }} AS op
JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
LEFT JOIN {{ ref('data.op_classes') }} AS class USING (op_class)
LEFT JOIN counted USING (capture_id, task_kind_id)
LEFT JOIN sizes USING (capture_id, task_kind_id)
LEFT JOIN {{ ref('data.tensor_types') }} AS types
  ON split_part(input_data_types, ';', 1) = types.data_type
WHERE input_shapes IS NOT NULL
