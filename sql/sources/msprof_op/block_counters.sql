-- The lists of counters of the chosen blocks, as rows.
-- Into: core.block_counters.
-- Storage: view.
{% import 'macros/launches.sql' as launches %}
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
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
    JOIN {{ ref('sources.msprof_op.launches.launch_settings') }} AS launch
      USING ({{ blocks.LAUNCH }})
    LEFT JOIN {{ ref('sources.msprof_op.records.plan_slots') }} AS slots
      USING (capture_id, plan, core)
    WHERE {{ launches.is_chosen('chosen_blocks', 'block_id') }}
  )

SELECT
  {{ blocks.BLOCK }},
  kernel_name,
  place // {{ blocks.SLOTS }} AS pass,
  place % {{ blocks.SLOTS }} AS slot,
  TRY_CAST(rtrim(text, '?') AS INTEGER) AS event_id,
  ends_with(text, '?') AS is_guess,
  value
FROM counts
WHERE text <> '0' AND value IS NOT NULL
