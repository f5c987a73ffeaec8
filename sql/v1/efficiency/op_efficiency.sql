-- The FLOPs and the MFU of each operator, summed from `kernel_efficiency`.
-- Grain: one row per device and operator.
-- Key: device_key, op.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/efficiency.sql' as efficiency %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, {{ columns.op('op_type', 'op_name') }} AS op,
      {{ efficiency.totals() }}
    FROM {{ ref('derived.kernels.efficiency') }} AS task
    JOIN {{ ref('core.task_kinds') }} AS kind USING (capture_id, task_kind_id)
    GROUP BY ALL
  )

SELECT
  {{ columns.owner('owner') }},
  -- The operator type, or the operator name if no type was recorded, as in `top_ops.op`.
  totals.op,
  {{ efficiency.columns('totals') }},
  -- The MFU: the compute rate of the kernels whose FLOPs are known, as a share of the chip's peak
  -- rate.
  totals.at_peak_ns / nullif(totals.with_peak_ns, 0) AS mfu_ratio
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
