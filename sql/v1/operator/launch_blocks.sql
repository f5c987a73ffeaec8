-- Where and when each block of a launch ran, in the last pass that has it.
-- Grain: one row per block and core of a launch.
-- Key: launch_key, block_id, core, sub_block_id.
-- Version: 1.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('launch') }},
  {{ columns.block('block') }},
  -- The core's number among those of its kind on the chip.
  block.physical_core AS physical_core_id,
  -- The cycles that it took.
  block.cycles,
  -- When it began, counted from the start of its launch; NULL if the last pass is lost.
  CASE
    WHEN block.is_on_timeline THEN {{ blocks.ns('block.start_tick - launch.task_start_tick') }}
  END AS offset_ns,
  -- How long it lasted, by the clock. A 310P does not record that.
  CASE
    WHEN block.end_tick >= block.start_tick
      THEN {{ blocks.ns('block.end_tick - block.start_tick') }}
  END AS duration_ns
FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING ({{ blocks.LAUNCH }})
WHERE {{ blocks.is_chosen() }}
