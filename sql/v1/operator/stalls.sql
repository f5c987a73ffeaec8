-- How each pipe of each core spent its cycles: on work, on conflicts or on waiting. The rows of a
-- pipe add up to the cycles of the block. The Scalar unit issues every instruction, so its rows
-- show what the core as a whole was doing.
-- Grain: one row per block, core, pipe and cause that has cycles.
-- Key: launch_key, block_id, core, sub_block_id, pipe, cause, waits_for, flag_id.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
WITH
  causes AS (
    SELECT * EXCLUDE (cycles), sum(cycles) AS cycles
    FROM {{ ref('derived.launches.stalls') }}
    WHERE is_chosen
    GROUP BY ALL
  )

SELECT
  {{ columns.operator_launch('launch') }},
  {{ columns.block('stall') }},
  -- The pipe: `scalar`, `cube`, `vec`, `mte1`, `mte2`, `mte3` or `fixpipe`. The simulator has more
  -- pipes.
  stall.pipe,
  -- The category of the cause: `work`, `conflict`, `wait`, or `other` if the pipe was idle or in a
  -- state that was not counted.
  stall.category,
  -- What the cycles were spent on. The category `work` has the cause `busy`, or `issuing` and
  -- `latency` for a Scalar unit if more counters were collected. The category `conflict` has
  -- `bank_conflict` and `other_conflict`. The category `wait` has `cross_core_flag`, `pipe_flag`,
  -- `full_queue`, `barrier`, `ub_access` and `instruction_miss`. All remaining cycles are `other`.
  stall.cause,
  -- The pipe that this pipe waited for, if known.
  stall.waits_for,
  -- The flag that this pipe waited for, if known.
  stall.flag_id,
  -- The number of cycles that the pipe spent on this cause. If the counts from different passes add
  -- up to more than the cycles of the block, they are reduced to match.
  stall.cycles,
  -- The time that the pipe spent on this cause, converted from `cycles`. On a 310P, it is the sum
  -- over all blocks.
  stall.cycles * 1000 / launch.core_mhz AS duration_ns,
  -- `cycles` as a share of the cycles of the block.
  stall.cycles / stall.core_cycles AS cycles_ratio
FROM causes AS stall
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
