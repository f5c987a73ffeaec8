-- How evenly the work of a launch was spread over the cores of a 910B or an Ascend 950 (A5). The
-- blocks that ran on the same core in the last pass are added together, except in a mix kernel. A
-- launch has no rows if some blocks are missing from its last pass.
-- Grain: one row per launch and core that the launch used.
-- Key: launch_key, block_id, core, sub_block_id.
-- Version: 2.
{% import 'macros/columns.sql' as columns %}
{% macro z_score(value, window) -%}
({{ value }} - avg({{ value }}) OVER {{ window }}) / CASE
        WHEN min({{ value }}) OVER {{ window }} < max({{ value }}) OVER {{ window }}
          THEN stddev_pop({{ value }}) OVER {{ window }}
      END
{%- endmacro %}
WITH
  compared AS (
    SELECT
      *,
      CASE WHEN simt_cycles > 0 THEN simt_instruction_count END AS simt_count,
      avg(cycles) OVER same_kind AS mean_cycles,
      {{ z_score('cycles', 'same_kind') }} AS cycles_z,
      {{ z_score('moved_bytes', 'same_kind') }} AS moved_bytes_z,
      {{ z_score('l2_hit_ratio', 'same_kind') }} AS l2_hit_ratio_z
    FROM {{ ref('core.core_loads') }}
    -- The order makes the sums come out the same every time.
    WINDOW same_kind AS (
      PARTITION BY capture_id, launch_number, core
      ORDER BY block_id, sub_block_id
      ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
  )

SELECT
  {{ columns.operator_launch('launch') }},
  -- The lowest block number among the blocks that the core ran.
  load.block_id,
  -- The kind of core: `cube` or `vector`.
  load.core,
  -- In a mix kernel, the number that distinguishes the two Vector cores of a block. Otherwise 0.
  load.sub_block_id,
  -- The number of the physical core, among the cores of the same kind on the chip.
  load.physical_core_id,
  -- The number of blocks that the core ran.
  load.block_count,
  -- The total cycles of the blocks that the core ran.
  TRY_CAST(load.cycles AS BIGINT) AS cycles,
  -- The number of bytes that the core read from and wrote to global memory. `msprof op` calls it
  -- throughput.
  TRY_CAST(load.moved_bytes AS BIGINT) AS moved_bytes,
  -- The L2 cache hit rate: the share of the core's requests that the L2 cache served.
  load.l2_hit_ratio,
  -- The number of SIMT instructions that the core ran, on an Ascend 950.
  TRY_CAST(load.simt_count AS BIGINT) AS simt_instruction_count,
  -- The number of SIMT instructions per cycle of SIMT work, on an Ascend 950.
  load.simt_count / load.simt_cycles AS simt_instructions_per_cycle,
  -- The `cycles` of this core, divided by the mean of the launch's cores of the same kind.
  load.cycles / nullif(load.mean_cycles, 0) AS cycles_to_mean_ratio,
  -- How much longer the slowest core took than the mean, as a share of the mean, among the launch's
  -- cores of the same kind. It is 0 if the cores are balanced.
  balance.of_cycles.ratio AS imbalance_ratio,
  -- How far the `cycles` of this core are above the mean of the launch's cores of the same kind, in
  -- standard deviations. NULL if all these cores have the same value. The advice of `msprof op`
  -- names a core if this value is 0.405 or more, even if the differences are very small.
  load.cycles_z AS cycles_z_score,
  -- How far the `moved_bytes` of this core are above the mean of the launch's cores of the same
  -- kind, in standard deviations. NULL if all these cores have the same value.
  load.moved_bytes_z AS moved_bytes_z_score,
  -- How far the `l2_hit_ratio` of this core is above the mean of the launch's cores of the same
  -- kind, in standard deviations. For this column, a low value indicates a problem. NULL if all
  -- these cores have the same value.
  load.l2_hit_ratio_z AS l2_hit_z_score,
  -- The number of cycles in which the Cube or Vector unit of the core was busy.
  TRY_CAST(load.arithmetic_cycles AS BIGINT) AS arithmetic_cycles,
  -- How much more work the busiest core did than the mean, as a share of the mean, among the
  -- launch's cores of the same kind. Unlike `imbalance_ratio`, it also shows an imbalance if the
  -- cores wait for each other. Work is measured by `arithmetic_cycles`, or by `moved_bytes` in a
  -- kernel that does little arithmetic.
  balance.of_work.ratio AS work_imbalance_ratio
FROM compared AS load
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
JOIN {{ ref('derived.launches.balance') }} AS balance USING (capture_id, launch_number, core)
WHERE load.is_chosen
