-- The blocks of the launches that have a trace, each on a lane of its own.
-- Grain: one row per block and core of such a launch.
-- Key: capture_id, launch_number, core, core_index.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  indexed AS (
    SELECT
      {{ blocks.BLOCK }},
      block.start_tick,
      block.end_tick,
      block.is_on_timeline,
      launch.chosen_blocks,
      launch.communication,
      block_id::BIGINT * (max(sub_block_id) OVER same_kind + 1) + sub_block_id AS core_index
    FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
    JOIN {{ ref('sources.msprof_op.trace.traced_launches') }} AS launch
      USING ({{ blocks.LAUNCH }})
    WINDOW same_kind AS (PARTITION BY {{ blocks.LAUNCH }}, core)
  )

SELECT
  {{ blocks.LAUNCH }},
  core,
  -- Its place among the launch's blocks of that kind, by which time stamps name it.
  core_index,
  start_tick,
  end_tick,
  communication,
  -- The lane's name.
  concat('core', block_id, CASE
    WHEN core = 'cube' THEN '.cubecore'
    ELSE '.veccore'
  END, sub_block_id) AS lane,
  -- The lane's place in the viewer.
  row_number() OVER (PARTITION BY {{ blocks.LAUNCH }} ORDER BY block_id, core, sub_block_id)
    AS lane_order
FROM indexed
WHERE is_on_timeline AND start_tick <= end_tick
  AND {{ launches.is_chosen('chosen_blocks', 'block_id') }}
