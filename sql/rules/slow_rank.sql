-- The ranks that `slow_ranks` blames, each on its longest capture, with how its time differs.
WITH
  ranks AS (
    SELECT
      *,
      row_number() OVER (
        PARTITION BY run, rank ORDER BY window_ns DESC, {{ DEVICE }}
      ) = 1 AS is_chosen,
      {% for part in 'compute', 'idle' %}
      {{ part }}_ns / nullif(window_ns, 0) AS {{ part }}_ratio,
      median({{ part }}_ratio) FILTER (NOT is_slow) OVER (PARTITION BY run) AS usual_{{ part }},
      {% endfor %}
    FROM devices
    LEFT JOIN {{ ref('v1.slow_ranks') }} AS slow USING (run, rank)
  )

SELECT
  {{ DEVICE }},
  CASE WHEN NOT has_timeline THEN 'timeline' WHEN is_slow IS NULL THEN 'peers' END AS lack,
  CASE WHEN is_slow THEN 'rank ' || rank END AS subject,
  CASE WHEN is_slow THEN delay_ns END AS at_stake_ns,
  CASE WHEN is_slow THEN delay_ratio END AS at_stake_ratio,
  format(
    'Rank {} was last in {:,} of {:,} collectives, and {} late in all.',
    rank, last_count, compared_count, {{ time('delay_ns') }}
  ) || coalesce(format(
    ' It computes for {} of its time and is idle for {}; the others, {} and {}.',
    {{ percent('compute_ratio') }}, {{ percent('idle_ratio') }},
    {{ percent('usual_compute') }}, {{ percent('usual_idle') }}
  ), '') AS evidence
FROM ranks
WHERE is_slow IS NULL OR is_slow AND is_chosen
