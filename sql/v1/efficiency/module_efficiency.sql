-- The FLOPs and the MFU of each PyTorch module, summed from `kernel_efficiency`. The row of a
-- module does not include the kernels of its submodules.
-- Grain: one row per device and module, and one for the device's kernels outside modules.
-- Key: device_key, module.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
{% import 'macros/efficiency.sql' as efficiency %}
WITH
  totals AS (
    SELECT
      capture_id, device_id, module,
      {{ efficiency.totals() }}
    FROM {{ ref('derived.kernels.efficiency') }} AS task
    LEFT JOIN {{ ref('derived.framework.task_modules') }} AS asker USING (capture_id, task_index)
    GROUP BY ALL
  )

SELECT
  {{ columns.owner('owner') }},
  {{ columns.module('totals') }},
  {{ efficiency.columns('totals') }},
  -- The MFU: the known FLOPs as a share of the FLOPs that the chip can do in the whole of
  -- `kernel_ns`.
  totals.at_peak_ns / nullif(totals.kernel_ns, 0) AS mfu_ratio
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
