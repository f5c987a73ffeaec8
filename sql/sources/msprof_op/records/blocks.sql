-- Each block with the counters of all its passes. A block's core and task differ from pass to pass,
-- so only its ids tie the passes together.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
-- Storage: stored.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set passes = range(1, blocks.LAST_PASS + 1) %}
{% set no_counters = '[NULL' ~ ', NULL' * (blocks.SLOTS - 1) ~ ']' %}
WITH
  merged AS (
    SELECT
      {{ blocks.BLOCK }},
      {% for pass in passes %}
      arg_min(counters, stream_offset) FILTER (pass = {{ pass }}) AS pass_{{ pass }},
      {% endfor %}
      max(pass) AS last_pass,
      -- Of the last pass, the first record.
      {% set lateness = '(pass::BIGINT << 48) - stream_offset' %}
      {% for column in 'start_tick', 'end_tick', 'physical_core' %}
      arg_max_null({{ column }}, {{ lateness }}) AS {{ column }},
      {% endfor %}
      arg_max(cycles, ((pass = cycles_pass)::BIGINT << 56) + {{ lateness }}) AS cycles
    FROM {{ ref('sources.msprof_op.records.block_passes') }} AS record
    JOIN (
      SELECT {{ blocks.LAUNCH }}, coalesce(cycles_pass, 0) AS cycles_pass
      FROM {{ ref('sources.msprof_op.launches.chosen_launches') }}
    ) AS launch USING ({{ blocks.LAUNCH }})
    GROUP BY ALL
  ),

  chip_counters AS (
    SELECT {{ blocks.LAUNCH }}, 'core' AS core, l2_counters FROM {{ ref('sources.msprof_op.launches.chosen_launches') }}
  ),

  traces AS (
    FROM {{ ref('sources.msprof_op.records.traced_bytes') }}
  ),

  with_cubes AS (
    SELECT DISTINCT {{ blocks.LAUNCH }}, true AS has_cubes
    FROM {{ ref('sources.msprof_op.records.block_passes') }}
    WHERE core = 'cube'
  ),

  placed AS (
    SELECT
      merged.*,
      launch.pass_count,
      launch.family = '910B' AND launch.has_memory_chart AS is_traced,
      CASE
        WHEN launch.family <> 'A5' THEN block_id
        WHEN core = 'cube' THEN 3 * block_id + 2
        WHEN has_cubes THEN 3 * block_id + sub_block_id
        ELSE 3 * (block_id // 2) + block_id % 2
      END AS traced_block
    FROM merged
    JOIN {{ ref('sources.msprof_op.launches.chosen_launches') }} AS launch USING ({{ blocks.LAUNCH }})
    LEFT JOIN with_cubes USING ({{ blocks.LAUNCH }})
  )

SELECT
  {{ blocks.BLOCK }},
  last_pass,
  physical_core,
  cycles,
  start_tick,
  end_tick,
  -- Whether its times are of the pass that duration.bin is of.
  last_pass = pass_count AS is_on_timeline,
  -- In the order of `plan_slots`, and then a 0.
  flatten([
    coalesce(chip_counters.l2_counters, {{ no_counters }}),
    {% for pass in passes %}
    coalesce(pass_{{ pass }}, {{ no_counters }}),
    {% endfor %}
    [0]
  ]) AS counters,
  {% for path in 'gm_to_l1', 'gm_to_l0a', 'gm_to_l0b' %}
  coalesce(traces.{{ path }}, CASE WHEN is_traced THEN 0 END) AS traced_{{ path }},
  {% endfor %}
  traces.ub_to_gm AS traced_ub_to_gm
FROM placed
LEFT JOIN chip_counters USING ({{ blocks.LAUNCH }}, core)
LEFT JOIN traces USING ({{ blocks.LAUNCH }}, traced_block)
