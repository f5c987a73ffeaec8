-- The metrics of paired kernels, as means over blocks and launches. Those that moved come first,
-- by how much of the kernel's time they speak for: a stall that doubles from 2 ns is no news.
-- Grain: one row per kernel, kind of core and metric that both sides have.
WITH
  means AS (
    SELECT side, kernel_name, core, metric, unit, sum(total) / sum(reading_count) AS value
    FROM {{ ref('commands.diff.kernels.readings') }}
    WHERE reading_count > 0
    GROUP BY ALL
    UNION ALL
    SELECT side, kernel_name, NULL, 'block_dim', 'count', block_dim
    FROM {{ ref('commands.diff.kernels.times') }}
  ),

  paired AS (
    SELECT
      kernel, core, metric, unit,
      max(value) FILTER (side = 'base') AS base,
      max(value) FILTER (side = 'new') AS new,
      max(mean_ns) AS launch_ns
    FROM means
    JOIN {{ ref('commands.diff.kernels.times') }} AS launched USING (side, kernel_name)
    GROUP BY kernel, core, metric, unit
  )

SELECT
  kernel, core, metric, unit, base, new,
  round(100 * (new - base) / nullif(base, 0), 6) + 0 AS change_percent
FROM paired
WHERE base IS NOT NULL AND new IS NOT NULL
ORDER BY
  abs(new - base) / CASE unit
    WHEN 'ratio' THEN 1
    WHEN 'ns' THEN nullif(launch_ns, 0)
    -- Against the largest of its kind, such as the busiest path among bandwidths.
    ELSE nullif(max(greatest(base, new)) OVER (PARTITION BY kernel, core, unit), 0)
  END DESC NULLS LAST,
  kernel, core, metric
