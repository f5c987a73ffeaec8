-- Each phase's share of the steps, and the mean time of one, on both sides.
-- Grain: one row per phase, or one for all steps.
-- Storage: temporary.
SELECT
  stratum AS phase,
  {% for side in ('base', 'new') %}
  count(*) FILTER (side = '{{ side }}')
    / nullif(sum(count(*) FILTER (side = '{{ side }}')) OVER (), 0) AS {{ side }}_ratio,
  round(avg(duration_ns) FILTER (side = '{{ side }}'), 3) AS {{ side }}_ns,
  count(phased.phase) FILTER (side = '{{ side }}') > 0 AS is_known_in_{{ side }},
  {% endfor %}
  round(100 * (new_ns - base_ns) / nullif(base_ns, 0), 6) + 0 AS change_percent
FROM {{ ref('commands.diff.phased_steps') }} AS phased
GROUP BY stratum
ORDER BY base_ratio DESC, stratum
