-- The core and the time at which each block of a launch ran. The values come from the last pass
-- that recorded the block.
-- Grain: one row per block and core of a launch.
-- Key: launch_key, block_id, core, sub_block_id.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('block') }},
  {{ columns.block('block') }},
  -- The number of the physical core, among the cores of the same kind on the chip.
  block.physical_core_id,
  -- The number of cycles that the block took.
  block.cycles,
  -- The start time of the block, in ns since the start of its launch. NULL if the last pass is
  -- lost.
  block.offset_ns,
  -- The duration of the block, measured by the clock and not calculated from `cycles`. NULL on a
  -- 310P, which does not record it.
  block.duration_ns
FROM {{ ref('core.launch_blocks') }} AS block
