-- The share of time that each pipe was busy in each block, for the kernel that took the most time.
-- Blocks are pooled so that there are at most {{ most }} columns.
{% import 'commands/macros/job.sql' as this with context %}
WITH
  typical AS (
    {{ this.typical_launches(1) }}
  ),

  stalls AS (
    SELECT
      kernel_name, core, pipe, category, cycles, block_id,
      block_id // (max(block_id) OVER () // {{ most }} + 1) AS pool
    FROM {{ ref('derived.launches.stalls') }} JOIN typical USING (capture_id, launch_number)
    WHERE is_chosen AND is_work_known
      AND pipe IN (SELECT pipe FROM {{ ref('data.stall_counters') }})
  )

SELECT
  kernel_name AS kernel, core, pipe,
  min(block_id) AS block_id,
  round(coalesce(sum(cycles) FILTER (category IN ('work', 'conflict')), 0) / sum(cycles), 4)
    AS busy_ratio
FROM stalls
GROUP BY kernel, core, pipe, pool
ORDER BY core, pipe, pool
