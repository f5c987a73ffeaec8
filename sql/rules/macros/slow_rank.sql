-- The ranks that keep the others waiting, each on its longest capture, with how its time differs.
WITH
  ranks AS MATERIALIZED (
    SELECT
      *,
      row_number() OVER (
        PARTITION BY process_id, rank ORDER BY window_ns DESC, {{ DEVICE }}
      ) = 1 AS is_chosen,
      {% for part in 'compute', 'idle' %}
      {{ part }}_ns / nullif(window_ns, 0) AS {{ part }}_ratio,
      median({{ part }}_ratio) FILTER (NOT is_slow) OVER (PARTITION BY run, job_number)
        AS usual_{{ part }},
      {% endfor %}
    FROM devices
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (run, capture_id)
    LEFT JOIN {{ ref('derived.communication.rank_delays') }} AS slow USING (run, job_number, process_id, rank)
  ),

  members AS (
    SELECT {{ DEVICE }}, group_hash, min(local_rank) AS local_rank, max(rank_count) AS rank_count
    FROM {{ ref('sources.msprof.communication.collectives') }}
    GROUP BY ALL
  ),

  -- Waiting for a rank that is not loaded looks like a transfer.
  short_of_peers AS (
    SELECT DISTINCT {{ DEVICE }}, true AS is_short_of_peers
    FROM members
    JOIN ranks USING ({{ DEVICE }})
    QUALIFY count(DISTINCT coalesce(rank, local_rank)) OVER (
      PARTITION BY run, job_number, group_hash
    ) < rank_count
  )

SELECT
  {{ DEVICE }},
  CASE
    WHEN NOT has_timeline THEN 'timeline'
    WHEN is_slow IS NULL THEN 'peers'
    WHEN NOT is_slow THEN 'ranks'
  END AS lack,
  CASE WHEN is_slow THEN worker END AS subject,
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
LEFT JOIN short_of_peers USING ({{ DEVICE }})
WHERE CASE WHEN is_slow THEN is_chosen ELSE is_slow IS NULL OR is_short_of_peers END
