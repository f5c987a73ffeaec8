-- The settings that the vendor's CSVs beside the dumps give away. One command wrote them all.
-- Grain: one row per capture that has such CSVs.
-- Key: capture_id.
-- Needs: raw.vendor_cells.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set GIB_PER_S = 1024 * 10 ** 6 / 2 ** 30 %}
WITH
  cells AS (
    SELECT
      *,
      lower(regexp_replace(header, '^ai[cv]_|\(.*', '', 'g')) AS stem,
      TRY_CAST(text AS DOUBLE) AS value
    FROM {{ ref('raw.vendor_cells') }}
  ),

  mix_durations AS (
    SELECT {{ blocks.LAUNCH }}, max(value) FILTER (stem = 'task duration') AS duration_us
    FROM cells
    GROUP BY ALL
    HAVING bool_or(stem = 'op type' AND text = 'mix')
  ),

  -- A cell under 0.01 has too few digits to divide by.
  lines AS (
    SELECT
      {% for stem in (
        'time', 'scalar_time', 'scalar_ratio', 'read_main_memory_datas', 'main_mem_read_bw',
        'gm_to_l1_datas', 'gm_to_l1_bw_usage_rate', 'gm_to_ub_datas', 'gm_to_ub_bw_usage_rate',
      ) %}
      max(value) FILTER (stem = '{{ stem }}' AND value BETWEEN 0.01 AND 1e15) AS {{ stem }},
      {% endfor %}
      {{ blocks.LAUNCH }}, report, line
    FROM cells
    GROUP BY ALL
  ),

  -- The time that a line's rates were taken over. A5 divides ratios by the block's own in any case.
  spans AS (
    SELECT
      lines.*,
      coalesce(
        read_main_memory_datas * {{ GIB_PER_S }} / main_mem_read_bw,
        CASE WHEN launch.family = '910B' THEN scalar_time / scalar_ratio END
      ) AS span_us
    FROM lines
    JOIN {{ ref('raw.launches') }} AS launch USING ({{ blocks.LAUNCH }})
  ),

  scaling AS (
    SELECT capture_id, bool_and(abs(span_us / time - 1) < 0.001) AS is_kernel_scale
    FROM spans
    JOIN mix_durations USING ({{ blocks.LAUNCH }})
    WHERE least(abs(duration_us / time - 1), abs(floor(duration_us) / time - 1)) > 0.002
    GROUP BY ALL
  ),

  peak_matches AS (
    {% for path in 'gm_to_l1', 'gm_to_ub' %}
    SELECT capture_id, peaks
    FROM spans
    CROSS JOIN {{ ref('data.peaks') }} AS peaks
    WHERE {{ path }}_bw_usage_rate < 100 AND abs(
      {{ path }}_datas * {{ GIB_PER_S }} / span_us / {{ path }}_bw_usage_rate * 100
        / peak_{{ path }} - 1
    ) < 0.0004
    {% if not loop.last %}
    UNION ALL
    {% endif %}
    {% endfor %}
  ),

  memory AS (
    SELECT capture_id, mode(CASE WHEN ends_with(peaks, 'CJ') THEN 'cj' ELSE 'default' END) AS vendor
    FROM peak_matches
    GROUP BY ALL
  )

SELECT
  capture_id,
  -- Whether a mix kernel's rates are over each block's own time.
  is_kernel_scale,
  -- Whose peaks the usage rates were taken against.
  memory.vendor AS memory_vendor
FROM scaling
FULL JOIN memory USING (capture_id)
