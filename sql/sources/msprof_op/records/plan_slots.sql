-- The event in each place of a block's list of counters.
-- Grain: one row per plan of a capture and kind of core.
-- Key: capture_id, plan, core.
-- Storage: stored.
{% import 'sources/msprof_op/macros/blocks.sql' as blocks %}
WITH
  used AS (
    SELECT DISTINCT capture_id, plan, plan <> full_plan AND family = 'A5' AS has_absent_as_zero
    FROM {{ ref('sources.msprof_op.launches.chosen_launches') }}
  ),

  passes AS (
    SELECT capture_id, plan, core, pass, events
    FROM {{ ref('data.plan_passes') }} AS full_pass
    JOIN used USING (plan)
    UNION ALL
    SELECT capture_id, plan, core, pass, events FROM {{ ref('raw.subset_passes') }}
  ),

  places AS (
    SELECT *, place // {{ blocks.SLOTS }} AS pass
    FROM used
    CROSS JOIN unnest(['cube', 'vector', 'core']) AS cores (core)
    CROSS JOIN range({{ blocks.PLACES }}) AS numbers (place)
  ),

  -- A slot's text is an event, with `?` if that is a guess; `?` alone if unknown; 0 if unused.
  slots AS (
    SELECT
      capture_id, plan, core, place,
      coalesce(string_split(events, ' ')[place % {{ blocks.SLOTS }} + 1], '0') AS text
    FROM places
    LEFT JOIN passes USING (capture_id, plan, core, pass)
  ),

  listed AS (
    SELECT
      capture_id, plan, core,
      list(text ORDER BY place) AS slots,
      list(nullif(TRY_CAST(rtrim(text, '?') AS INTEGER), 0) ORDER BY place) AS events,
      bool_and(text = '0' OR ends_with(text, '?')) AND bool_or(text <> '0') AS is_all_guessed
    FROM slots
    GROUP BY ALL
  )

SELECT
  listed.* EXCLUDE (events, is_all_guessed),
  -- A plan that is all guesswork for a kind of core counts only if the user names it.
  is_all_guessed AND options.plan IS NULL AS is_distrusted,
  -- The events that metrics may use.
  CASE WHEN NOT is_distrusted THEN events END AS trusted_events,
  -- The place of the 0 that the vendor's A5 reports read for an event that a subset lacks.
  CASE WHEN has_absent_as_zero THEN {{ blocks.PLACES + 1 }} END AS vendor_absent_place
FROM listed
JOIN used USING (capture_id, plan)
JOIN {{ ref('sources.msprof_op.launches.load_options') }} AS options USING (capture_id)
