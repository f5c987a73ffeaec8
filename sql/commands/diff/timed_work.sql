-- The work of the chosen ranks. Steps are chosen whole; without them, a window chooses the work
-- that begins in it.
-- Grain: one row per side and execution.
{% import 'commands/diff/macros/sides.sql' as sides with context %}
SELECT work.*
FROM {{ ref('commands.diff.work') }} AS work
JOIN {{ ref('commands.diff.units') }} AS unit USING (side, device_key)
WHERE {{ basis.is_per_step }} OR {{ sides.in_window() }}
