-- `kernel_efficiency`, added up by module, without the modules inside it.
-- Grain: one row per device and module, and one for its kernels outside modules.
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
  -- MFU: the known FLOPs as a share of what the chip can do in all of `kernel_ns`.
  totals.at_peak_ns / nullif(totals.kernel_ns, 0) AS mfu_ratio
FROM totals
JOIN {{ ref('derived.owners') }} AS owner USING (capture_id, device_id)
