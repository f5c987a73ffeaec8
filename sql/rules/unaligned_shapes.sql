-- Large products whose rows are no multiple of the size that is loaded at once, and which are much
-- slower than the device's aligned ones. Small ones are slow for other reasons.
-- Grain: one row per device and op.
-- Key: capture_id, device_id, subject.
-- Applies: products, npu.
-- Requires: shapes.
{% import 'macros/shapes.sql' as shapes %}
{% from 'macros/thresholds.sql' import threshold %}
{% import 'macros/wording.sql' as wording %}
{% set ALIGNMENT = threshold('unaligned_shapes', 'row_bytes') %}
WITH
  factors AS (
    SELECT
      capture_id, task_kind_id, ({{ shapes.parsed('shape') }})[1] AS dimensions, bits,
      NOT contains(format, 'FRACTAL') AND dimensions[-1]::HUGEINT * bits % ({{ ALIGNMENT }} * 8) > 0
        AS is_unaligned
    FROM {{ ref('core.tensors') }} AS tensor
    SEMI JOIN (FROM {{ ref('derived.kernels.kinds') }} WHERE op_class = 'product') AS kind
      USING (capture_id, task_kind_id)
    JOIN {{ ref('data.tensor_types') }} AS types USING (data_type)
    WHERE role = 'input' AND position < 2
  ),

  large_kinds AS (
    SELECT
      capture_id, task_kind_id, max(bits) AS bits,
      max(dimensions[-1]) FILTER (is_unaligned) AS row_length
    FROM factors
    GROUP BY ALL
    HAVING min(list_min(dimensions[-2:])) >= {{ threshold('unaligned_shapes', 'min_size') }}
  ),

  products AS (
    SELECT
      capture_id, device_id, op, input_shapes, row_length, bits, total_ns,
      flops * execution_count AS total_flops,
      sum(total_flops) FILTER (row_length IS NULL) OVER alike
        / nullif(sum(total_ns) FILTER (row_length IS NULL) OVER alike, 0) AS aligned_rate
    FROM {{ ref('derived.totals.kernels') }} AS kernel
    JOIN large_kinds USING (capture_id, task_kind_id)
    JOIN {{ ref('derived.kernels.costs') }} AS costs USING (capture_id, task_kind_id)
    WHERE flops > 0
    WINDOW alike AS (PARTITION BY capture_id, device_id, precision)
  ),

  slow AS (
    SELECT
      capture_id, device_id, op,
      sum(total_ns - total_flops / aligned_rate) AS lost_ns,
      max({
        'lost_ns': total_ns - total_flops / aligned_rate, 'shapes': input_shapes,
        'length': row_length, 'multiple': {{ ALIGNMENT }} * 8 // bits,
        'rate': total_flops / total_ns, 'aligned_rate': aligned_rate
      }) AS worst
    FROM products
    WHERE row_length IS NOT NULL
      AND total_flops <= total_ns * aligned_rate * {{ threshold('unaligned_shapes', 'slow_ratio') }}
    GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  op AS subject,
  lost_ns AS at_stake_ns,
  format(
    '{} with input shapes {} ran at {:.0f} TFLOP/s, while aligned matrix multiplications ran at '
      || '{:.0f} TFLOP/s. The rows of an input have {:,} elements, which is not a multiple of {}.',
    op, worst.shapes, worst.rate / 1000, worst.aligned_rate / 1000, worst.length, worst.multiple
  ) AS evidence
FROM slow
JOIN {{ ref('derived.totals.devices') }} AS device USING (capture_id, device_id)
WHERE lost_ns >= kernel_ns * {{ threshold('unaligned_shapes', 'kernel_ratio') }}
