-- How evenly a launch's work was spread over the cores of a 910B or an A5. Blocks that shared a
-- core in the last pass are added up, except in a mix kernel. A launch whose last pass
-- lacks some blocks has no rows.
-- Grain: one row per launch and core that it used.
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
  -- The lowest of the blocks that the core ran.
  load.block_id,
  -- The kind of core: `cube` or `vector`.
  load.core,
  -- Tells a mix kernel's two vector cores apart; else 0.
  load.sub_block_id,
  -- The core's number among those of its kind on the chip.
  load.physical_core_id,
  -- The blocks that it ran.
  load.block_count,
  -- The cycles that they took.
  TRY_CAST(load.cycles AS BIGINT) AS cycles,
  -- What they read from and wrote to global memory, which the vendor calls throughput.
  TRY_CAST(load.moved_bytes AS BIGINT) AS moved_bytes,
  -- The share of their requests that the L2 cache served.
  load.l2_hit_ratio,
  -- Their SIMT instructions, on A5.
  TRY_CAST(load.simt_count AS BIGINT) AS simt_instruction_count,
  -- Those instructions per cycle of SIMT work.
  load.simt_count / load.simt_cycles AS simt_instructions_per_cycle,
  -- Its cycles over the mean of the launch's cores of this kind.
  load.cycles / nullif(load.mean_cycles, 0) AS cycles_to_mean_ratio,
  -- How much longer the slowest of those cores took than their mean: 0 when they are balanced.
  balance.of_cycles.ratio AS imbalance_ratio,
  -- Its cycles above that mean, in standard deviations; NULL if all are equal. The vendor's advice
  -- names a core from 0.405 up, however small the spread.
  load.cycles_z AS cycles_z_score,
  -- The same for its bytes.
  load.moved_bytes_z AS moved_bytes_z_score,
  -- The same for its hit ratio, where a low one is the fault.
  load.l2_hit_ratio_z AS l2_hit_z_score,
  -- The cycles in which its cube or vector unit was busy.
  TRY_CAST(load.arithmetic_cycles AS BIGINT) AS arithmetic_cycles,
  -- How much more work the busiest of those cores did than their mean, which waiting does not even
  -- out. The work is `arithmetic_cycles`, or `moved_bytes` in a kernel with little arithmetic.
  balance.of_work.ratio AS work_imbalance_ratio
FROM compared AS load
JOIN {{ ref('core.launches') }} AS launch USING (capture_id, launch_number)
JOIN {{ ref('derived.launches.balance') }} AS balance USING (capture_id, launch_number, core)
WHERE load.is_chosen
