-- The ranks that keep the others waiting, each on its longest capture, with how its time differs.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
{% import 'macros/wording.sql' as wording %}
WITH
  ranks AS MATERIALIZED (
    SELECT
      *,
      row_number() OVER (
        PARTITION BY process_id, rank ORDER BY window_ns DESC, capture_id, device_id
      ) = 1 AS is_chosen,
      {% for part in 'compute', 'idle' %}
      {{ part }}_ns / nullif(window_ns, 0) AS {{ part }}_ratio,
      median({{ part }}_ratio) FILTER (NOT is_slow) OVER (PARTITION BY run, job_number)
        AS usual_{{ part }},
      {% endfor %}
    FROM {{ ref('derived.totals.devices') }} AS device
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    LEFT JOIN {{ ref('derived.communication.rank_delays') }} AS slow
      USING (run, job_number, process_id, rank)
  ),

  members AS (
    SELECT
      capture_id, device_id, group_id, min(group_rank) AS group_rank, max(rank_count) AS rank_count
    FROM {{ ref('core.collectives') }}
    GROUP BY ALL
  ),

  -- Waiting for a rank that is not loaded looks like a transfer.
  short_of_peers AS (
    SELECT DISTINCT capture_id, device_id, true AS is_short_of_peers
    FROM members
    JOIN ranks USING (capture_id, device_id)
    QUALIFY count(DISTINCT coalesce(rank, group_rank)) OVER (
      PARTITION BY run, job_number, group_id
    ) < rank_count
  )

SELECT
  capture_id, device_id,
  CASE
    WHEN 'timeline' NOT IN capabilities THEN 'timeline'
    WHEN is_slow IS NULL THEN 'peers'
    WHEN NOT is_slow THEN 'ranks'
  END AS lack,
  CASE WHEN is_slow THEN worker END AS subject,
  CASE WHEN is_slow THEN delay_ns END AS at_stake_ns,
  CASE WHEN is_slow THEN delay_ratio END AS at_stake_ratio,
  format(
    'Rank {} was last in {:,} of {:,} collectives, and {} late in all.',
    rank, last_count, compared_count, {{ wording.time('delay_ns') }}
  ) || coalesce(format(
    ' It computes for {} of its time and is idle for {}; the others, {} and {}.',
    {{ wording.percent('compute_ratio') }}, {{ wording.percent('idle_ratio') }},
    {{ wording.percent('usual_compute') }}, {{ wording.percent('usual_idle') }}
  ), '') AS evidence
FROM ranks
LEFT JOIN short_of_peers USING (capture_id, device_id)
WHERE CASE WHEN is_slow THEN is_chosen ELSE is_slow IS NULL OR is_short_of_peers END
