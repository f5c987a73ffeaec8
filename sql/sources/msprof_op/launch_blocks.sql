-- Each chosen block, in the last pass that has it.
-- Into: core.launch_blocks.
-- Storage: view.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
SELECT
  {{ blocks.BLOCK }},
  kernel_name,
  physical_core_id,
  cycles,
  CASE
    WHEN is_on_timeline THEN {{ blocks.ns('task_start_tick', 'start_tick', 'tick_khz') }}
  END AS offset_ns,
  CASE
    WHEN end_tick >= start_tick THEN {{ blocks.ns('start_tick', 'end_tick', 'tick_khz') }}
  END AS duration_ns
FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch USING ({{ blocks.LAUNCH }})
WHERE {{ launches.is_chosen('chosen_blocks', 'block_id') }}
