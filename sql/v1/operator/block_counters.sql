-- The hardware's counts for each block. A counter that was not collected has no row.
-- Grain: one row per block, core, pass and slot.
-- Key: launch_key, block_id, core, sub_block_id, pass, slot.
-- Version: 1.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
{% import 'macros/columns.sql' as columns %}
WITH
  counts AS (
    SELECT
      {{ blocks.BLOCK }},
      launch.kernel_name,
      unnest(range({{ blocks.PLACES }})) AS place,
      unnest(block.counters) AS value,
      -- Without a plan, any slot may be in use.
      unnest(coalesce(slots.slots, repeat(['?'], {{ blocks.PLACES }}))) AS text
    FROM {{ ref('sources.msprof_op.records.blocks') }} AS block
    JOIN {{ ref('sources.msprof_op.launches.launches') }} AS launch USING ({{ blocks.LAUNCH }})
    LEFT JOIN {{ ref('sources.msprof_op.records.plan_slots') }} AS slots USING (capture_id, plan, core)
    WHERE {{ blocks.is_chosen() }}
  )

SELECT
  {{ columns.operator_launch('counts') }},
  {{ columns.block('counts') }},
  -- The run of the kernel that counted it, from 1. Pass 0 is a 310P's L2 cache.
  (counts.place // {{ blocks.SLOTS }})::INTEGER AS pass,
  -- The counter that counted it, from 0.
  (counts.place % {{ blocks.SLOTS }})::INTEGER AS slot,
  -- The vendor's number for the event; NULL where that is not known.
  TRY_CAST(rtrim(counts.text, '?') AS INTEGER) AS event_id,
  -- Whether the event is a guess, or unknown, as in parts of the plans of 2025.
  ends_with(counts.text, '?') AS is_guess,
  -- The count.
  counts.value
FROM counts
WHERE counts.text <> '0' AND counts.value IS NOT NULL
