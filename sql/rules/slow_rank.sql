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
      capture_id, device_id, group_id,
      min(group_rank) AS group_rank,
      coalesce(max(rank_count), greatest(max(last_peer_rank), max(group_rank)) + 1) AS least_size,
      count(coalesce(rank_count, last_peer_rank)) > 0 AS is_sized
    FROM {{ ref('core.collectives') }}
    GROUP BY ALL
  ),

  -- Waiting for a rank that is not loaded looks like a transfer.
  doubts AS (
    SELECT
      capture_id, device_id,
      CASE
        WHEN count(DISTINCT coalesce(rank, group_rank)) OVER team < max(least_size) OVER team
          THEN 'ranks'
        WHEN count(DISTINCT rank) OVER (PARTITION BY run, job_number) >= world_size THEN NULL
        WHEN NOT bool_or(is_sized) OVER team THEN 'group_sizes'
      END AS doubt
    FROM members
    JOIN ranks USING (capture_id, device_id)
    JOIN (SELECT capture_id, world_size FROM {{ ref('core.processes') }}) AS host USING (capture_id)
    WINDOW team AS (PARTITION BY run, job_number, group_id)
  ),

  communicating AS (
    SELECT capture_id, device_id, max(doubt) AS doubt, true AS communicates FROM doubts GROUP BY ALL
  )

SELECT
  capture_id, device_id,
  CASE
    WHEN 'timeline' NOT IN capabilities THEN 'timeline'
    WHEN rank IS NULL AND communicates THEN 'rank'
    WHEN is_slow IS NULL THEN 'peers'
    WHEN NOT is_slow THEN doubt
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
LEFT JOIN communicating USING (capture_id, device_id)
WHERE CASE WHEN is_slow THEN is_chosen ELSE is_slow IS NULL OR doubt IS NOT NULL END
