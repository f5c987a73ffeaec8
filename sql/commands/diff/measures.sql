-- What can be judged: the measures of the job, and the time of a call of each kernel.
-- Grain: one row per measure that both sides have.
{% import 'commands/macros/rounding.sql' as rounding %}
WITH
  means AS (
    SELECT * EXCLUDE (is_of_slowest) FROM {{ ref('commands.diff.totals') }}
    UNION ALL BY NAME
    SELECT
      side, 'launch_time' AS name, kernel, mean_ns, error_ns,
      {{ rounding.DURATION_NS }} + {{ rounding.LAUNCH_RATIO }} * mean_ns AS rounding_ns
    FROM {{ ref('commands.diff.kernels.times') }}
    {% if basis.is_per_iteration and not basis.has_jobs %}
    UNION ALL BY NAME
    FROM {{ ref('commands.diff.loops.launch_totals') }}
    {% endif %}
  )

SELECT
  base.name,
  base.kernel,
  round(base.mean_ns, 3) AS base_ns,
  round(new.mean_ns, 3) AS new_ns,
  CASE
    WHEN {{ basis.has_other_formats }} AND abs(new.mean_ns - base.mean_ns) <= base.rounding_ns
      THEN 0
    -- The rounding keeps a change of just the limit from seeming to pass it.
    ELSE round(100 * (new.mean_ns - base.mean_ns) / nullif(base.mean_ns, 0), 6) + 0
  END AS change_percent,
  round(200 * sqrt(base.error_ns ** 2 + new.error_ns ** 2) / nullif(base.mean_ns, 0), 6)
    AS noise_percent,
  -- The noise if both sides were as steady as the steadier one. New stalls do not add to it.
  200 * least(base.error_ns * sqrt(base.reading_count), new.error_ns * sqrt(new.reading_count))
    * sqrt(1 / base.reading_count + 1 / new.reading_count) / nullif(base.mean_ns, 0)
    AS steady_noise_percent,
  -- How much these have risen for certain: the typical value, and the mean over all workers.
  {% for name in ('typical', 'all_workers') %}
  round(100 * (
    new.{{ name }}_ns - base.{{ name }}_ns
      - 2 * sqrt(base.{{ name }}_error_ns ** 2 + new.{{ name }}_error_ns ** 2)
  ) / nullif(base.{{ name }}_ns, 0), 6) AS {{ name }}_rise_percent,
  {% endfor %}
FROM (FROM means WHERE side = 'base') AS base
JOIN (FROM means WHERE side = 'new') AS new
  ON base.name = new.name AND base.kernel IS NOT DISTINCT FROM new.kernel
WHERE greatest(base.mean_ns, new.mean_ns) > 0 AND base.mean_ns + new.mean_ns IS NOT NULL
ORDER BY list_position({{ measures }}, base.name), change_percent DESC, base.kernel
