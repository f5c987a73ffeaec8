-- Whether each process of a rank holds the others back by being slower at the same work. Either it
-- comes late to collectives without having more to do. Or its kernels are slower than the same ones
-- elsewhere, and it waits that much less: this also works in a pipeline, and on a single step.
-- Grain: one row per process and rank.
-- Key: process_id, rank.
-- Scope: run.
{% from 'macros/thresholds.sql' import threshold %}
{% set DEVICE = 'capture_id, device_id' %}
{% set DELAY_RATIO = threshold('slow_rank', 'delay_ratio') %}
WITH
  waits AS (
    SELECT
      {{ DEVICE }},
      sum(wait_ns) FILTER (NOT is_first) AS known_wait_ns,
      bool_or(basis = 'ranks' AND rank_count IS DISTINCT FROM 1) AS has_peers,
      sum(duration_ns) FILTER (NOT is_inner) AS held_ns
    FROM {{ ref('derived.communication.timings') }}
    GROUP BY ALL
  ),

  memberships AS (
    SELECT
      {{ DEVICE }},
      CASE
        WHEN NOT bool_and(is_loaded) THEN 'ranks'
        WHEN count(is_loaded) < count(*) THEN 'group_sizes'
      END AS doubt
    FROM {{ ref('derived.communication.groups') }}
    GROUP BY ALL
  ),

  devices AS (
    SELECT
      run, job_number, process_id, workers.rank, worker, window_ns, known_wait_ns, doubt,
      late.* EXCLUDE ({{ DEVICE }}),
      {% for part in 'held', 'idle' %}
      {{ part }}_ns / nullif(window_ns, 0) AS {{ part }}_ratio,
      {% endfor %}
      -quantile_disc(-held_ratio, {{ threshold('slow_rank', 'quick_ratio') }}) OVER same_job
        AS usual_held_ratio,
      CASE
        WHEN has_peers
          AND same_work_ns >= dense_ns * {{ threshold('slow_rank', 'same_ratio') }}
          THEN greatest(least(slower_ns, (usual_held_ratio - held_ratio) * window_ns), 0)
      END AS kernel_delay_ns,
      -- Its kernels do not show whether its host is slow, or only waits for another rank's.
      least(
        idle_ratio - quantile_disc(idle_ratio, 0.5) OVER same_job, usual_held_ratio - held_ratio
      ) >= {{ DELAY_RATIO }} AS idles_more
    FROM {{ ref('derived.jobs.workers') }} AS workers
    JOIN {{ ref('derived.totals.devices') }} AS device USING ({{ DEVICE }})
    LEFT JOIN {{ ref('derived.communication.lateness') }} AS late USING ({{ DEVICE }})
    LEFT JOIN {{ ref('derived.communication.workloads') }} AS work USING ({{ DEVICE }})
    LEFT JOIN waits USING ({{ DEVICE }})
    LEFT JOIN memberships USING ({{ DEVICE }})
    WHERE workers.rank IS NOT NULL
    WINDOW same_job AS (PARTITION BY run, job_number)
  ),

  totals AS (
    SELECT
      run, job_number, process_id, rank,
      min(worker) AS worker,
      {% for amount in (
        'compared_count', 'compared_ns', 'last_count', 'transfer_ns', 'wait_ns', 'own_delay_ns',
        'extra_work_ns', 'kernel_delay_ns', 'known_wait_ns', 'window_ns',
      ) %}
      sum({{ amount }})::BIGINT AS {{ amount }},
      {% endfor %}
      bool_and(is_idle) AS is_idle,
      bool_or(idles_more) AS idles_more,
      max(doubt) AS doubt
    FROM devices
    GROUP BY run, job_number, process_id, rank
  ),

  judged AS (
    SELECT
      *,
      own_delay_ns - extra_work_ns AS late_ns,
      late_ns / nullif(compared_ns, 0) AS late_ratio,
      kernel_delay_ns / nullif(window_ns, 0) AS kernel_ratio,
      (compared_count >= {{ threshold('slow_rank', 'min_count') }}) IS TRUE AS is_compared,
      (
        kernel_ratio > coalesce(CASE WHEN is_compared THEN late_ratio END, -1)
        AND (NOT is_compared OR late_ratio < {{ DELAY_RATIO }})
      ) IS TRUE AS is_by_kernels
    FROM totals
  )

SELECT
  run, job_number, process_id, rank, worker, compared_count, compared_ns, last_count, transfer_ns,
  wait_ns, known_wait_ns, is_idle, is_compared, is_by_kernels,
  CASE WHEN is_by_kernels THEN kernel_delay_ns ELSE late_ns END AS delay_ns,
  CASE WHEN is_by_kernels THEN kernel_ratio ELSE late_ratio END AS delay_ratio,
  extra_work_ns,
  -- The row of data/lacks.csv that says why a rank of its groups could be slow unseen.
  doubt,
  CASE
    WHEN NOT (is_compared OR is_by_kernels) THEN NULL
    WHEN delay_ratio >= {{ DELAY_RATIO }} THEN true
    WHEN idles_more AND NOT is_compared THEN NULL
    -- Ranks that are slow together look the same to each other, but wait for nobody.
    WHEN doubt IS NULL OR known_wait_ns >= coalesce(window_ns, compared_ns) * {{ DELAY_RATIO }}
      THEN false
  END AS is_slow
FROM judged
