-- Where the time of each pipe of each core went. A pipe's rows add up to the block's cycles. Those
-- of the scalar unit, which issues every instruction, say what the core as a whole was doing.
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
  -- `scalar`, `cube`, `vec`, `mte1`, `mte2`, `mte3` or `fixpipe`. The simulator has more.
  stall.pipe,
  -- `work`, `conflict`, `wait`, or `other` for a pipe that is idle or in a state not counted.
  stall.category,
  -- Work is `busy`, or for a scalar unit with more counters `issuing` and `latency`. A conflict is
  -- `bank_conflict` or `other_conflict`. A wait is `cross_core_flag`, `pipe_flag`, `full_queue`,
  -- `barrier`, `ub_access` or `instruction_miss`. The rest is `other`.
  stall.cause,
  -- The pipe that it waited for, where that is known.
  stall.waits_for,
  -- The flag that it waited for, where that is known.
  stall.flag_id,
  -- Its cycles. Where counts of different passes exceed the block's cycles, they are cut to fit.
  stall.cycles,
  -- Those as a time. On a 310P it is the sum over all blocks.
  stall.cycles * 1000 / launch.core_mhz AS duration_ns,
  -- Those as a share of the block's cycles.
  stall.cycles / stall.core_cycles AS cycles_ratio
FROM causes AS stall
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
