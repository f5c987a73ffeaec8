-- The operations and the bytes of a whole launch. `cN` is event N summed over its cube blocks, `vN`
-- over its vector blocks, and `aN` over all. A sum that lacks a block's count is NULL.
-- Grain: one row per launch on a 910B or a 310P.
-- Key: capture_id, launch_number.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set SUMS = {
  'c': ("core <> 'vector'", [19, 28, 33, 34, 44, 49, 50, 74, 518, 524]),
  'v': ("core <> 'cube'", [61, 62, 67, 68, 75, 76, 77, 78, 79, 174, 186]),
  'a': ('true', [1280, 1282, 1284, 1286, 1288, 1290, 1292]),
} %}
{% set PIPES = {
  'cube': "core <> 'vector'", 'vec': "core <> 'cube'", 'scalar': 'true',
  'mte1': "core <> 'vector'", 'mte2': 'true', 'mte3': 'true', 'fixpipe': "core = 'cube'",
} %}
{% macro weighted(first_peak, first_bytes, second_peak, second_bytes) -%}
coalesce(
    ({{ first_peak }} * {{ first_bytes }} + {{ second_peak }} * {{ second_bytes }})
      / nullif({{ first_bytes }} + {{ second_bytes }}, 0),
    ({{ first_peak }} + {{ second_peak }}) / 2
  )
{%- endmacro %}
WITH
  sums AS (
    SELECT
      {{ blocks.LAUNCH }},
      {% for prefix, (counts, events) in SUMS.items() %}
      {% for event in events %}
      {{ blocks.total('CASE WHEN %s THEN e%d ELSE 0 END' % (counts, event)) }}
        AS {{ prefix }}{{ event }},
      {% endfor %}
      {% endfor %}
      {% for pipe, has_it in PIPES.items() %}
      max({{ pipe }}_busy / nullif(cycles, 0)) FILTER ({{ has_it }}) AS {{ pipe }}_ratio,
      {% endfor %}
      NOT bool_or(
        {% for pipe, has_it in PIPES.items() %}
        {{ 'OR ' if not loop.first }}{{ has_it }} AND {{ pipe }}_busy IS NULL
        {% endfor %}
      ) AS has_every_pipe
    FROM {{ ref('sources.msprof_op.analysis.block_terms') }}
    WHERE family <> 'A5'
    GROUP BY ALL
  ),

  volumes AS (
    SELECT
      *,
      256 * c28 AS to_l0a,
      128 * c34 AS to_l0b,
      256 * {{ blocks.excess('c50', 'c518') }} AS l1_from_gm,
      128 * {{ blocks.excess('4 * c19 + c518', 'c524') }} AS l1_to_gm,
      128 * {{ blocks.excess('c524', 'c518') }} AS l0c_to_gm,
      -- A written line reaches global memory only if it is evicted.
      128 * (a1286 + a1290) + 512 * CASE
        WHEN l2_evictions < a1282 THEN l2_evictions
        ELSE a1282
      END AS gm_traffic,
      CASE WHEN family = '310P' THEN v75 ELSE {{ blocks.excess('v75', 'v76') }} END AS fp32_work
    FROM sums
    JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING ({{ blocks.LAUNCH }})
  )

SELECT
  *,
  -- The bandwidths of the two pipes that serve two paths each.
  {{ weighted('peak_to_l0a', 'to_l0a', 'peak_to_l0b', 'to_l0b') }} AS mte1_peak,
  {{ weighted('peak_l0c_to_gm', 'l0c_to_gm', 'peak_l0c_to_l1', '128 * c518') }} AS fixpipe_peak,
  -- The operations of one cube instruction, which are twice as many in integers.
  8192 * (1 + (c74 > 0)::INTEGER) AS cube_width,
  cube_width * c33 AS cube_ops,
  64 * fp32_work + 128 * v76 + 64 * v77 + 32 * v174 + CASE family
    WHEN '310P' THEN 16 * v78 + 32 * v186 + 16 * v79
    ELSE 64 * v78 + 128 * v186 + 32 * v79
  END AS vector_ops,
  -- The operations of the mean vector instruction.
  vector_ops / nullif(fp32_work + v76 + v77 + v174 + v78 + v186 + v79, 0) AS vector_width,
  -- The pipe with the highest share of any block's cycles, and that share.
  CASE WHEN has_every_pipe THEN greatest({{ PIPES | join('_ratio, ') }}_ratio) END AS busiest_ratio,
  CASE busiest_ratio
    {% for pipe in PIPES %}
    WHEN {{ pipe }}_ratio THEN '{{ pipe }}'
    {% endfor %}
  END AS busiest_pipe
FROM volumes
