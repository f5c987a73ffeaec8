-- The worst imbalance of each launch, in cycles or in work, among the kinds of core that ran for
-- much of it.
-- Grain: one row per launch whose cores' cycles are known.
-- Key: capture_id, launch_number.
{% from 'macros/thresholds.sql' import threshold %}
WITH
  sides AS (
    SELECT
      *,
      -- Where the cycles show it, they say the most.
      of_work.ratio > of_cycles.ratio
      AND of_cycles.ratio < {{ threshold('unbalanced_cores', 'imbalance_ratio') }} AS is_of_work,
      CASE WHEN is_of_work THEN of_work ELSE of_cycles END AS worst
    FROM {{ ref('derived.launches.balance') }}
    WHERE of_cycles IS NOT NULL
    QUALIFY most_cycles >= max(most_cycles) OVER (PARTITION BY capture_id, launch_number)
      * {{ threshold('bounding_pipe', 'side_ratio') }}
  )

SELECT
  capture_id, launch_number, core, most_cycles,
  CASE WHEN is_of_work THEN work ELSE 'cycles' END AS measure,
  worst.ratio AS imbalance_ratio,
  worst.block_id
FROM sides
QUALIFY row_number() OVER (
  PARTITION BY capture_id, launch_number ORDER BY round(worst.ratio, 6) DESC, most_cycles DESC, core
) = 1
