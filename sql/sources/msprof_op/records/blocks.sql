-- Each block with the counters of all its passes. A block's core and task differ from pass to pass,
-- so only its ids tie the passes together.
-- Grain: one row per block and core of a launch.
-- Key: capture_id, launch_number, block_id, core, sub_block_id.
-- Storage: stored.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% set passes = range(1, blocks.LAST_PASS + 1) %}
{% set NO_COUNTERS = (['NULL'] * blocks.SLOTS) | join(', ') %}
WITH
  merged AS (
    SELECT
      {{ blocks.BLOCK }},
      {% for pass in passes %}
      arg_min(counters, stream_offset) FILTER (pass = {{ pass }}) AS pass_{{ pass }},
      {% endfor %}
      max(pass) AS last_pass,
      -- Of the last pass, the first record.
      arg_max(
        {'start_tick': start_tick, 'end_tick': end_tick, 'physical_core_id': physical_core_id},
        (pass, -stream_offset)
      ) AS last_record,
      arg_max(cycles, (is_cycles_pass, pass, -stream_offset)) AS cycles
    FROM {{ ref('sources.msprof_op.records.block_passes') }}
    GROUP BY ALL
  )

SELECT
  {{ blocks.BLOCK }},
  last_pass,
  last_record.physical_core_id,
  cycles,
  last_record.start_tick,
  last_record.end_tick,
  -- Whether its times are of the pass that duration.bin is of.
  last_pass = launch.pass_count AS is_on_timeline,
  -- In the order of `plan_slots`, and then a 0.
  flatten([
    coalesce(CASE core WHEN 'core' THEN launch.l2_counters END, [{{ NO_COUNTERS }}]),
    {% for pass in passes %}
    coalesce(pass_{{ pass }}, [{{ NO_COUNTERS }}]),
    {% endfor %}
    [0]
  ]) AS counters,
  {% for path in 'gm_to_l1', 'gm_to_l0a', 'gm_to_l0b' %}
  coalesce(traces.{{ path }}, CASE WHEN launch.family = '910B' AND has_memory_chart THEN 0 END)
    AS traced_{{ path }},
  {% endfor %}
  traces.ub_to_gm AS traced_ub_to_gm
FROM merged
JOIN {{ ref('sources.msprof_op.launches.chosen_launches') }} AS launch USING ({{ blocks.LAUNCH }})
LEFT JOIN {{ ref('sources.msprof_op.records.traced_bytes') }} AS traces USING ({{ blocks.BLOCK }})
