-- The operations and the bytes of a whole launch. `cN` is event N summed over its cube blocks, `vN`
-- over its vector blocks, and `aN` over all. A sum that lacks a block's count is NULL.
-- Grain: one row per launch on a 910B or a 310P.
-- Key: capture_id, launch_number.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'sources/msprof_op/macros/terms.sql' as terms %}
{% set CUBE_EVENTS = ['e19', 'e28', 'e33', 'e34', 'e44', 'e49', 'e50', 'e74', 'e518', 'e524'] %}
{% set VECTOR_EVENTS = [
  'e61', 'e62', 'e67', 'e68', 'e75', 'e76', 'e77', 'e78', 'e79', 'e174', 'e186',
] %}
{% set SHARED_EVENTS = ['e1280', 'e1282', 'e1284', 'e1286', 'e1288', 'e1290', 'e1292'] %}
WITH
  blocks AS (
    {{ terms.block_terms(CUBE_EVENTS + VECTOR_EVENTS + SHARED_EVENTS) }}
  ),

  counts AS (
    SELECT
      {% for event in CUBE_EVENTS %}
      CASE WHEN core <> 'vector' THEN {{ event }} ELSE 0 END AS {{ event }},
      {% endfor %}
      {% for event in VECTOR_EVENTS %}
      CASE WHEN core <> 'cube' THEN {{ event }} ELSE 0 END AS {{ event }},
      {% endfor %}
      {{ SHARED_EVENTS | join(', ') }},
      {{ blocks.LAUNCH }}
    FROM blocks
    WHERE family <> 'A5'
  ),

  sums AS (
    SELECT
      {% for prefix, events in ('c', CUBE_EVENTS), ('v', VECTOR_EVENTS), ('a', SHARED_EVENTS) %}
      {% for event in events %}
      {{ blocks.total(event) }} AS {{ event.replace('e', prefix) }},
      {% endfor %}
      {% endfor %}
      {{ blocks.LAUNCH }}
    FROM counts
    GROUP BY ALL
  ),

  -- A difference below 0 is 0. greatest() would turn an unknown into 0 too.
  volumes AS (
    SELECT
      *,
      256 * c28 AS to_l0a,
      128 * c34 AS to_l0b,
      128 * c518 AS l0c_to_l1,
      256 * CASE WHEN c50 < c518 THEN 0 ELSE c50 - c518 END AS l1_from_gm,
      128 * CASE WHEN 4 * c19 + c518 < c524 THEN 0 ELSE 4 * c19 + c518 - c524 END AS l1_to_gm,
      128 * CASE WHEN c524 < c518 THEN 0 ELSE c524 - c518 END AS l0c_to_gm,
      -- A written line reaches global memory only if it is evicted.
      128 * (a1286 + a1290) + 512 * CASE
        WHEN l2_evictions < a1282 THEN l2_evictions
        ELSE a1282
      END AS gm_traffic,
      CASE WHEN family = '310P' THEN v75 WHEN v75 < v76 THEN 0 ELSE v75 - v76 END AS fp32_work
    FROM sums
    JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
      USING ({{ blocks.LAUNCH }})
  )

SELECT
  *,
  -- The bandwidths of the two pipes that serve two paths each.
  coalesce(
    (peak_to_l0a * to_l0a + peak_to_l0b * to_l0b) / nullif(to_l0a + to_l0b, 0),
    (peak_to_l0a + peak_to_l0b) / 2
  ) AS mte1_peak,
  coalesce(
    (peak_l0c_to_gm * l0c_to_gm + peak_l0c_to_l1 * l0c_to_l1) / nullif(l0c_to_gm + l0c_to_l1, 0),
    (peak_l0c_to_gm + peak_l0c_to_l1) / 2
  ) AS fixpipe_peak,
  -- The operations of one cube instruction, which are twice as many in integers.
  8192 * (1 + (c74 > 0)::INTEGER) AS cube_width,
  cube_width * c33 AS cube_ops,
  64 * fp32_work + 128 * v76 + 64 * v77 + 32 * v174 + CASE family
    WHEN '310P' THEN 16 * v78 + 32 * v186 + 16 * v79
    ELSE 64 * v78 + 128 * v186 + 32 * v79
  END AS vector_ops,
  -- The operations of the mean vector instruction.
  vector_ops / nullif(fp32_work + v76 + v77 + v174 + v78 + v186 + v79, 0) AS vector_width
FROM volumes
