-- The kernels of operator captures. Where each side has just one, they are paired whatever their
-- names.
-- Grain: one row per side and kernel.
-- Storage: temporary.
WITH
  kernels AS (
    SELECT
      side,
      kernel_name,
      count(*) AS launch_count,
      count(*) - count(duration_ns) AS untimed_count,
      avg(duration_ns) AS mean_ns,
      stddev_samp(duration_ns) / sqrt(count(duration_ns)) AS error_ns,
      max(duration_ns) / nullif(min(duration_ns), 0) AS spread_ratio,
      avg(core_mhz) AS core_mhz,
      avg(block_dim) AS block_dim
    FROM {{ ref('v1.operator.launches') }}
    GROUP BY side, kernel_name
  )

SELECT
  *,
  CASE
    WHEN count(*) OVER () = 2 AND count(DISTINCT side) OVER () = 2
      THEN arg_max(kernel_name, side = 'new') OVER ()
    ELSE kernel_name
  END AS kernel
FROM kernels
