-- Where and when each block of a launch ran, in the last pass that has it.
-- Grain: one row per block and core of a launch.
-- Key: launch_key, block_id, core, sub_block_id.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('block') }},
  {{ columns.block('block') }},
  -- The core's number among those of its kind on the chip.
  block.physical_core_id,
  -- The cycles that it took.
  block.cycles,
  -- When it began, counted from the start of its launch; NULL if the last pass is lost.
  block.offset_ns,
  -- How long it lasted, by the clock. A 310P does not record that.
  block.duration_ns
FROM {{ ref('core.launch_blocks') }} AS block
