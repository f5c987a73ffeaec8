-- The share of time that each pipe was busy in each block, for the kernel that took the most time.
-- Blocks are pooled so that there are at most {{ most }} columns.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  ),

  ratios AS (
    SELECT
      kernel_name, core, metric, value, block_id,
      block_id // (max(block_id) OVER () // {{ most }} + 1) AS pool
    FROM {{ ref('v1.operator.block_metrics') }} JOIN typical USING (launch_key, kernel_name)
    WHERE metric_group = 'PipeUtilization' AND ends_with(metric, '_ratio') AND isfinite(value)
  )

SELECT
  kernel_name AS kernel, core, replace(metric, '_ratio', '') AS pipe,
  min(block_id) AS block_id,
  round(avg(value), 4) AS busy_ratio
FROM ratios
GROUP BY kernel, core, pipe, pool
ORDER BY core, pipe, pool
