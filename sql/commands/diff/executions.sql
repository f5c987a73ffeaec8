-- Every chosen op that ran, with the round that it belongs to.
-- Grain: one row per side and execution.
{% if basis.is_per_step %}
WITH
  ops AS NOT MATERIALIZED (
    FROM {{ ref('commands.diff.chosen_work') }}
  )

SELECT *, step_key AS round_key FROM ops WHERE step_key IS NOT NULL
UNION ALL
-- An op between two steps, such as an eager update after a graph, goes with the one before it.
SELECT op.*, CASE WHEN step.position < step.step_count THEN step.step_key END
FROM (FROM ops WHERE step_key IS NULL) AS op
ASOF LEFT JOIN {{ ref('commands.diff.ordered_steps') }} AS step
  ON op.side = step.side AND op.device_key = step.device_key AND op.start_ns >= step.start_ns
{% elif basis.is_per_iteration %}
FROM {{ ref('commands.diff.loops.placed_calls') }}
{% else %}
SELECT *, device_key AS round_key FROM {{ ref('commands.diff.chosen_work') }}
{% endif %}
