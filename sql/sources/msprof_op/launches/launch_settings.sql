-- Each launch with the constants that its metrics need, and the source of each.
-- Grain: one row per launch.
-- Key: capture_id, launch_number.
-- Storage: stored.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{# The first of the candidates that is known, and its source. #}
{% macro setting(name, candidates) -%}
coalesce({{ candidates | map('last') | join(', ') }}) AS {{ name }},
      CASE
        {% for source, value in candidates %}
        WHEN {{ value }} IS NOT NULL THEN '{{ source }}'
        {% endfor %}
      END AS {{ name }}_source
{%- endmacro %}
WITH
  shapes AS (
    SELECT
      {{ blocks.LAUNCH }},
      count(DISTINCT block_id) AS recorded_block_count,
      count(*) FILTER (core = 'cube') AS cube_block_count,
      count(*) FILTER (core = 'vector') AS vector_block_count,
      min(start_tick) FILTER (is_on_timeline) AS first_block_tick
    FROM {{ ref('sources.msprof_op.records.blocks') }}
    GROUP BY ALL
  ),

  socs AS (
    {{ launches.socs(ref('sources.msprof_op.launches.chosen_launches'), ref('data.socs')) }}
  ),

  vendor_durations AS (
    SELECT {{ blocks.LAUNCH }}, min(TRY_CAST(text AS DOUBLE)) AS vendor_duration_us
    FROM {{ ref('raw.vendor_cells') }}
    WHERE header = 'Task Duration(us)' AND line = 0
    GROUP BY ALL
  ),

  measured AS (
    SELECT
      *,
      CASE WHEN task_end_tick >= task_start_tick THEN task_end_tick - task_start_tick END AS ticks,
      round(ticks * 1e3 / nullif(vendor_duration_us, 0)) AS implied_khz,
      TRY_CAST(current_freq_text AS DOUBLE) AS stated_mhz,
      TRY_CAST(rated_freq_text AS DOUBLE) AS stated_rated_mhz,
      nullif(TRY_CAST(block_dim_text AS UINTEGER), 0)::BIGINT AS stated_block_dim,
      CASE
        WHEN family = '310P' THEN 'AiCore'
        WHEN cube_block_count > 0 AND vector_block_count > 0 THEN 'mix'
        WHEN cube_block_count > 0 THEN 'cube'
        WHEN vector_block_count > 0 THEN 'vector'
      END AS kernel_type
    FROM {{ ref('sources.msprof_op.launches.chosen_launches') }} AS chosen
    LEFT JOIN shapes USING ({{ blocks.LAUNCH }})
    LEFT JOIN vendor_durations USING ({{ blocks.LAUNCH }})
  ),

  plausible AS (
    SELECT
      *,
      CASE WHEN stated_mhz BETWEEN 1 AND 100000 THEN stated_mhz END AS dump_mhz,
      CASE WHEN stated_rated_mhz BETWEEN 1 AND 100000 THEN stated_rated_mhz END AS dump_rated_mhz,
      CASE WHEN implied_khz BETWEEN 1000 AND 10000000 THEN implied_khz END AS vendor_khz,
      CASE WHEN family <> '310P' THEN recorded_block_count END AS counted_block_dim
    FROM measured
  ),

  settled AS (
    SELECT
      plausible.* EXCLUDE (dump_mhz, dump_rated_mhz, vendor_khz, counted_block_dim),
      soc.chip,
      soc.peaks AS default_peaks,
      soc.cj_peaks,
      usual.vectors_per_cube,
      usual.usual_tick_khz,
      options.core_id AS chosen_blocks,
      has_memory_chart OR coalesce(list_contains(options.aic_metrics, 'MemoryDetail'), false)
        AS has_memory_detail,
      {% set rated = [
        ('option', 'options.core_mhz'), ('dump', 'dump_rated_mhz'),
        ('chip', 'soc.rated_mhz'), ('default', 'usual.usual_mhz'),
      ] %}
      {{ setting('rated_mhz', rated) }},
      {{ setting('core_mhz', [('dump', 'dump_mhz')] + rated) }},
      {{ setting('cores', [('option', 'options.cores'), ('chip', 'soc.cube_cores')]) }},
      {{ setting('block_dim', [
        ('dump', 'stated_block_dim'),
        ('option', 'options.block_dim'),
        ('dump', 'counted_block_dim'),
      ]) }},
      {{ setting('tick_khz', [
        ('option', 'options.tick_khz'),
        ('vendor_files', 'vendor_khz'),
        ('default', 'usual.usual_tick_khz'),
      ]) }},
      {{ setting('memory_vendor', [
        ('option', 'options.memory_vendor'),
        ('vendor_files', 'evidence.memory_vendor'),
        ('default', "'default'"),
      ]) }},
      {{ setting('kernel_scale', [
        ('option', 'options.is_kernel_scale'),
        ('vendor_files', 'evidence.is_kernel_scale'),
        ('default', 'false'),
      ]) }}
    FROM plausible
    JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
    LEFT JOIN {{ ref('sources.msprof_op.launches.vendor_evidence') }} AS evidence USING (capture_id)
    LEFT JOIN {{ ref('data.families') }} AS usual USING (family)
    LEFT JOIN socs AS soc USING (soc_version)
  )

SELECT
  settled.* EXCLUDE (l2_counters, default_peaks),
  peaks.*,
  {{ launches.kernel_name('name') }} AS kernel_name,
  -- Its clock's rate over the usual one.
  tick_khz / usual_tick_khz AS tick_ratio,
  -- The task's duration.
  ticks * 1e3 / tick_khz AS duration_us,
  -- A 310P adds up the cycles of all blocks, which ran in rounds of as many as it has cores.
  1e3 / core_mhz * CASE family WHEN '310P' THEN ceil(block_dim / cores) / block_dim ELSE 1 END
    AS ns_per_cycle,
  -- Whether its blocks' rates are over the task's duration, rather than over their own.
  coalesce(kernel_type = 'mix' AND NOT kernel_scale AND (family = 'A5' OR ticks > 0), false)
    AS has_shared_span,
  -- The lines that left the L2 cache.
  CASE family WHEN '910B' THEN l2_counters[5] END AS l2_evictions,
  -- Which kind of trace it has. Older releases do not say that a kernel is MC2.
  CASE
    WHEN is_mc2_text = '1' OR (is_mc2_text IS NULL AND has_aicpu_records) THEN 'MC2'
    WHEN is_lccl_text = '1' THEN 'LCCL'
  END AS communication,
  -- Where its trace begins.
  least(task_start_tick, first_block_tick, CASE communication WHEN 'MC2' THEN aicpu_start_tick END)
    AS origin_tick
FROM settled
LEFT JOIN {{ ref('data.peaks') }} AS peaks
  ON peaks.peaks = coalesce(CASE memory_vendor WHEN 'cj' THEN cj_peaks END, default_peaks)
