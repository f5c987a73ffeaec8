-- The hardware's counts for each block. A counter that was not collected has no row.
-- Grain: one row per block, core, pass and slot.
-- Key: launch_key, block_id, core, sub_block_id, pass, slot.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.operator_launch('counts') }},
  {{ columns.block('counts') }},
  -- The run of the kernel that counted it, from 1. Pass 0 is a 310P's L2 cache.
  counts.pass,
  -- The counter that counted it, from 0.
  counts.slot,
  -- The vendor's number for the event; NULL where that is not known.
  counts.event_id,
  -- Whether the event is a guess, or unknown, as in parts of the plans of 2025.
  counts.is_guess,
  -- The count.
  counts.value
FROM {{ ref('core.block_counters') }} AS counts
