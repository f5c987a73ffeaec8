-- The values of the hardware counters (PMU events) for each block. A counter that was not collected
-- has no row.
-- Grain: one row per block, core, pass and slot.
-- Key: launch_key, block_id, core, sub_block_id, pass, slot.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('counts') }},
  {{ columns.block('counts') }},
  -- The pass (the run of the kernel) that collected the value, starting at 1. Pass 0 has the L2
  -- cache counters of a 310P.
  counts.pass,
  -- The number of the hardware counter that collected the value, starting at 0.
  counts.slot,
  -- Huawei's id of the PMU event. NULL if the event is unknown.
  counts.event_id,
  -- Whether `event_id` is a guess or is unknown. This applies to some counters in the event plans
  -- (`launches.plan`) that `msprof op` used in 2025.
  counts.is_guess,
  -- The value of the counter.
  counts.value
FROM {{ ref('core.block_counters') }} AS counts
