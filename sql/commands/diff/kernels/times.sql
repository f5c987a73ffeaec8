-- The kernels of operator captures, or the lone kernels of two jobs. Where each side has just one,
-- they are paired whatever their names.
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
      avg(block_dim) AS block_dim,
      -- With those that do not count.
      launch_count AS all_count,
      -- A job's calls in one step or iteration.
      NULL::DOUBLE AS round_calls
    FROM {{ ref('v1.operator.launches') }}
    GROUP BY side, kernel_name
    {% if basis.is_lone %}
    UNION ALL BY NAME
    SELECT
      side,
      op AS kernel_name,
      count(*) AS launch_count,
      0 AS untimed_count,
      avg(duration_ns) AS mean_ns,
      stddev_samp(duration_ns) / sqrt(count(*)) AS error_ns,
      -- Among hundreds of calls a few are always slow.
      CASE
        WHEN count(DISTINCT input_shapes) <> 1
          THEN quantile_disc(duration_ns, 0.9) / nullif(quantile_disc(duration_ns, 0.1), 0)
      END AS spread_ratio,
      avg(nullif(block_count, 0)) AS block_dim,
      any_value(all_count) AS all_count,
      round(sum(weight), 6) AS round_calls
    FROM {{ ref('commands.diff.kernels.tasks') }} AS task
    JOIN (
      SELECT side, op, sum(call_count) AS all_count
      FROM {{ ref('commands.diff.loops.ops') }}
      GROUP BY ALL
    ) AS looped USING (side, op)
    GROUP BY side, op
    {% endif %}
  )

SELECT
  *,
  CASE
    WHEN count(*) OVER () = 2 AND count(DISTINCT side) OVER () = 2
      THEN arg_max(kernel_name, side = 'new') OVER ()
    ELSE kernel_name
  END AS kernel
FROM kernels
