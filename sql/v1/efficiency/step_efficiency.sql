-- The FLOPs and the MFU of each step, summed from `kernel_efficiency`.
-- Grain: one row per device and step, and one for the device's kernels outside steps.
-- Key: device_key, step_key.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/efficiency.sql' as efficiency %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, step_index,
      {{ efficiency.totals() }}
    FROM {{ ref('derived.kernels.efficiency') }}
    GROUP BY ALL
  )

SELECT
  {{ columns.owner('owner') }},
  {{ columns.placed_step('step') }},
  {{ efficiency.columns('totals') }},
  -- The MFU: the known FLOPs as a share of the FLOPs that the chip can do in the step time. The
  -- step time is `time_breakdown.duration_ns`, which includes communication and idle time. FLOPs
  -- that are recomputed are counted each time.
  totals.at_peak_ns / nullif(parts.whole_ns, 0) AS mfu_ratio
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
LEFT JOIN {{ ref('derived.steps.steps') }} AS step USING (capture_id, device_id, step_index)
LEFT JOIN {{ ref('derived.totals.time_parts') }} AS parts
  ON totals.capture_id = parts.capture_id
  AND totals.device_id = parts.device_id
  AND totals.step_index IS NOT DISTINCT FROM parts.step_index
