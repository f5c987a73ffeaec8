-- The kernels of operator captures, or two jobs' lone kernels, side by side.
-- Grain: one row per kernel.
WITH
  paired AS (
    SELECT
      kernel,
      max(kernel_name) FILTER (side = 'base') AS base_kernel,
      {% for side in ('base', 'new') %}
      coalesce(max(launch_count) FILTER (side = '{{ side }}'), 0) AS {{ side }}_launch_count,
      round(max(mean_ns) FILTER (side = '{{ side }}'), 3) AS {{ side }}_mean_ns,
      {% endfor %}
    FROM {{ ref('commands.diff.kernels.times') }}
    GROUP BY kernel
  )

SELECT
  *,
  CASE
    WHEN base_launch_count = 0 THEN 'new'
    WHEN new_launch_count = 0 THEN 'vanished'
    ELSE 'matched'
  END AS status
FROM paired
ORDER BY kernel
