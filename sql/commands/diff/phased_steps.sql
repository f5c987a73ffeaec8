-- The steps that count, each with what it is compared as: its phase, if both sides show phases.
-- Grain: one row per side and step that counts.
WITH
  counted AS (
    FROM {{ ref('commands.diff.ordered_steps') }} WHERE is_counted AND {{ basis.is_per_step }}
  )

SELECT
  *,
  CASE
    WHEN (SELECT count(DISTINCT side) = 2 FROM counted WHERE phase IS NOT NULL)
      THEN coalesce(phase, 'other')
    ELSE 'all'
  END AS stratum
FROM counted
