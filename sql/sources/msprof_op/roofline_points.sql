-- The points of data/roofline_points.csv, with their bytes, operations and limits.
-- Into: core.roofline_points.
-- Storage: view.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  peaks AS (
    SELECT
      *,
      cores * vectors_per_cube AS vector_cores,
      CASE
        WHEN cube_ops = 0 THEN 0
        ELSE cube_width * sign(cube_ops) * rated_mhz * cores / 1e6
      END AS cube_tops,
      CASE
        WHEN vector_ops = 0 THEN 0
        ELSE vector_width * rated_mhz * vector_cores / 1e6
      END AS vector_tops
    FROM {{ ref('sources.msprof_op.launches.launch_totals') }}
    WHERE plan <> 'BasicInfo'
  ),

  points AS (
    SELECT
      {{ blocks.LAUNCH }}, kernel_type, duration_us, rated_mhz,
      cores, vector_cores, cube_ops, vector_ops, cube_tops, vector_tops,
      unnest(CASE family
        {% for family, points in table('roofline_points') | groupby('family') %}
        WHEN '{{ family }}' THEN [
          {% for point in points %}
          {
            'unit': '{{ point.unit }}', 'chart': '{{ point.chart }}', 'path': '{{ point.path }}',
            'moved_bytes': {{ point.bytes }},
            'bytes_per_cycle': {{ point.bytes_per_cycle or 'NULL' }},
            'peak': {{ point.peak or 'NULL' }}
          }{{ ',' if not loop.last }}
          {% endfor %}
        ]
        {% endfor %}
      END, recursive := true)
    FROM peaks
  )

SELECT
  {{ blocks.LAUNCH }}, unit, chart, path, moved_bytes, core_count,
  CASE unit
    WHEN 'cube' THEN cube_ops
    WHEN 'vector' THEN vector_ops
    ELSE cube_ops + vector_ops
  END AS op_count,
  op_count / nullif(duration_us, 0) / 1e6 AS tops,
  CASE unit
    WHEN 'cube' THEN cube_tops
    WHEN 'vector' THEN vector_tops
    ELSE cube_tops + vector_tops
  END AS peak_tops,
  -- A peak is in TiB/s for the whole chip, or in GiB/s for one core.
  CASE
    WHEN bytes_per_cycle IS NOT NULL THEN bytes_per_cycle * rated_mhz * core_count * 1e6 / 2 ** 40
    WHEN unit = 'both' THEN peak
    ELSE peak * core_count / 1024
  END AS peak_tib_per_s
FROM (SELECT *, CASE unit WHEN 'vector' THEN vector_cores ELSE cores END AS core_count FROM points)
WHERE coalesce(moved_bytes > 0, true) AND (unit IN ('both', kernel_type) OR kernel_type = 'mix')
