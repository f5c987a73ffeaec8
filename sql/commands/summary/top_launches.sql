-- The kernels of operator captures that took the most time. The bound and the imbalance are those
-- of a kernel's launch of median duration.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(top) }}
  ),

  counts AS (
    SELECT kernel_name, count(*) AS launch_count
    FROM {{ ref('v1.operator.launches') }}
    WHERE {{ this.has() }}
    GROUP BY kernel_name
  ),

  bounds AS (
    SELECT DISTINCT launch_key, bound, busiest_pipe FROM {{ ref('v1.operator.roofline') }}
  ),

  -- The kind of core that takes longest. The other side of a mix kernel can be all but idle.
  balance AS (
    SELECT launch_key, arg_max(imbalance_ratio, (cycles, imbalance_ratio)) AS imbalance_ratio
    FROM {{ ref('v1.operator.occupancy') }}
    GROUP BY launch_key
  )

SELECT
  kernel_name AS kernel, kernel_type, launch_count, duration_ns AS p50_ns, block_dim, bound,
  busiest_pipe, imbalance_ratio
FROM {{ ref('v1.operator.launches') }}
JOIN typical USING (launch_key, kernel_name)
JOIN counts USING (kernel_name)
LEFT JOIN bounds USING (launch_key)
LEFT JOIN balance USING (launch_key)
ORDER BY total_ns DESC, kernel
