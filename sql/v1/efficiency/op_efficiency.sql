-- `kernel_efficiency`, added up by op.
-- Grain: one row per device and op.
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
  -- The op, as in `top_ops`.
  totals.op,
  {{ efficiency.columns('totals') }},
  -- MFU: that rate as a share of the chip's peak.
  totals.at_peak_ns / nullif(totals.with_peak_ns, 0) AS mfu_ratio
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
