-- The points of data/roofline_points.csv, with their bytes, operations and limits.
-- Grain: one row per launch and point that moved any bytes, or an unknown number of them.
-- Key: capture_id, launch_number, unit, chart, path.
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
    FROM {{ ref('sources.msprof_op.analysis.launch_totals') }}
    WHERE plan <> 'BasicInfo'
  ),

  points AS (
    SELECT
      {{ blocks.LAUNCH }}, kernel_name, op_type, duration_us, busiest_pipe, busiest_ratio,
      cube_ops, vector_ops, cube_tops, vector_tops,
      unnest(CASE family
        {% for family, points in table('roofline_points') | groupby('family') %}
        WHEN '{{ family }}' THEN [
          {% for point in points %}
          {% set count = 'vector_cores' if point.unit == 'vector' else 'cores' %}
          {
            'unit': '{{ point.unit }}', 'chart': '{{ point.chart }}', 'path': '{{ point.path }}',
            'moved_bytes': {{ point.bytes }},
            {% if point.bytes_per_cycle %}
            'bandwidth': {{ point.bytes_per_cycle }} * rated_mhz * {{ count }} * 1e6 / 2 ** 40
            {% elif point.unit == 'both' %}
            'bandwidth': {{ point.peak }}
            {% else %}
            'bandwidth': {{ point.peak }} * {{ count }} / 1024
            {% endif %}
          },
          {% endfor %}
        ]
        {% endfor %}
      END, recursive := true)
    FROM peaks
  )

SELECT
  * EXCLUDE (cube_ops, vector_ops, cube_tops, vector_tops),
  {% for amount in 'ops', 'tops' %}
  CASE unit
    WHEN 'cube' THEN cube_{{ amount }}
    WHEN 'vector' THEN vector_{{ amount }}
    ELSE cube_{{ amount }} + vector_{{ amount }}
  END AS unit_{{ amount }},
  {% endfor %}
FROM points
WHERE coalesce(moved_bytes > 0, true) AND (unit IN ('both', op_type) OR op_type = 'mix')
