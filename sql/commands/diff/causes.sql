-- The time of a round of one worker by its cause, on both sides.
-- Grain: one row per cause.
WITH
  amounts AS (
    SELECT
      side, cause, duration_ns, {{ 'step_key' if basis.is_per_step else 'device_key' }} AS round_key
    FROM {{ ref('v1.answers.time_by_cause') }}
  )

SELECT
  cause,
  title,
  {% for side in ('base', 'new') %}
  round(
    coalesce(sum(amounts.duration_ns * weight / worker_count) FILTER (side = '{{ side }}'), 0), 3
  ) AS {{ side }}_ns,
  {% endfor %}
  round(new_ns - base_ns, 3) + 0 AS change_ns
FROM amounts
JOIN {{ ref('commands.diff.rounds') }} AS round USING (side, round_key)
JOIN {{ ref('data.causes') }} AS causes USING (cause)
GROUP BY cause, title, position
ORDER BY abs(change_ns) DESC, position
