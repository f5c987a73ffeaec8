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
    SELECT DISTINCT launch_key, bound FROM {{ ref('v1.operator.roofline') }}
  )

SELECT
  kernel_name AS kernel, kernel_type, launch_count, duration_ns AS p50_ns, block_dim, bound,
  busiest_pipe, imbalance_ratio, is_simulated
FROM typical
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number, kernel_name)
JOIN counts USING (kernel_name)
LEFT JOIN bounds USING (launch_key)
LEFT JOIN {{ ref('derived.launches.bounds') }} AS pipes USING (capture_id, launch_number)
LEFT JOIN {{ ref('derived.launches.imbalances') }} AS balance USING (capture_id, launch_number)
ORDER BY total_ns DESC, kernel
