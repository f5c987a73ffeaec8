-- The ranks that are slower at the same work, each on its longest capture.
-- Grain: one row per device.
-- Key: capture_id, device_id.
-- Scope: run.
-- Applies: communication.
{% import 'macros/wording.sql' as wording %}
WITH
  ranks AS MATERIALIZED (
    SELECT
      *,
      row_number() OVER (
        PARTITION BY process_id, rank ORDER BY window_ns DESC, capture_id, device_id
      ) = 1 AS is_chosen,
      {% for part, time in {'compute': 'computing_ns', 'idle': 'idle_ns'}.items() %}
      {{ time }} / nullif(window_ns, 0) AS {{ part }}_ratio,
      median({{ part }}_ratio) FILTER (NOT is_slow) OVER (PARTITION BY run, job_number)
        AS usual_{{ part }},
      {% endfor %}
    FROM {{ ref('derived.totals.devices') }} AS device
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id)
    LEFT JOIN (
      SELECT capture_id, device_id, computing_ns FROM {{ ref('derived.totals.device_causes') }}
    ) AS causes USING (capture_id, device_id)
    LEFT JOIN {{ ref('derived.communication.rank_delays') }} AS slow
      USING (run, job_number, process_id, rank)
  )

SELECT
  capture_id, device_id,
  CASE
    WHEN rank IS NULL THEN 'rank'
    WHEN is_slow THEN NULL
    WHEN is_compared OR is_by_kernels THEN coalesce(doubt, 'stage_hosts')
    ELSE 'peers'
  END AS lack,
  CASE WHEN is_slow THEN worker END AS subject,
  CASE WHEN is_slow THEN delay_ns END AS at_stake_ns,
  CASE WHEN is_slow THEN delay_ratio END AS at_stake_ratio,
  CASE WHEN is_by_kernels THEN 'kernels' END AS variant,
  CASE
    WHEN is_by_kernels THEN format(
      'Rank {} took {} longer than a fast rank to run the same kernels, and waited that much '
        || 'less in collectives.',
      rank, {{ wording.time('delay_ns') }}
    )
    ELSE format(
      'Rank {} arrived last in {:,} of {:,} collectives, and was {} late in total.',
      rank, last_count, compared_count, {{ wording.time('delay_ns') }}
    )
  END || coalesce(format(
    ' It computes for {} of its time and is idle for {}. A typical rank computes for {} and '
      || 'is idle for {}.',
    {{ wording.percent('compute_ratio') }}, {{ wording.percent('idle_ratio') }},
    {{ wording.percent('usual_compute') }}, {{ wording.percent('usual_idle') }}
  ), '') AS evidence
FROM ranks
WHERE CASE WHEN is_slow THEN is_chosen ELSE is_slow IS NULL OR doubt IS NOT NULL END
