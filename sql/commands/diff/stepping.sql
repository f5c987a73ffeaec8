-- Whether every device has steps.
-- Grain: one row.
SELECT coalesce(bool_and(step.side IS NOT NULL), false) AS is_per_step
FROM {{ ref('commands.diff.units') }} AS unit
LEFT JOIN (SELECT DISTINCT side, device_key FROM {{ ref('commands.diff.ordered_steps') }}) AS step
  USING (side, device_key)
