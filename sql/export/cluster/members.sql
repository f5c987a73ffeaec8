-- The captures of each run's cluster trace. Each time that a job or a replica is profiled is a
-- round, which numbers its collectives from 0. A rank that lacks a capture does not show which.
-- Grain: one row per capture that has a timeline.
-- Key: none.
-- Scope: run.
{% import 'macros/paths.sql' as paths %}
WITH
  ranked AS (
    SELECT
      capture_id,
      min(rank) AS first_rank,
      list((device_id, rank) ORDER BY device_id) AS devices
    FROM {{ ref('derived.devices') }}
    GROUP BY ALL
  ),

  counted AS (
    SELECT
      capture_id, sources, run, capture.name, load_number, first_rank, devices, origin_ns,
      coalesce(host.start_ns, origin_ns) AS start_ns,
      row_number() OVER (same_rank ORDER BY job_number, replica_number, origin_ns, capture_id)
        AS round,
      CASE WHEN first_rank IS NOT NULL THEN count(*) OVER same_rank END AS round_count,
      min(load_number) OVER (PARTITION BY run) AS run_number,
      {{ paths.safe_name('run') }} AS safe_run
    FROM {{ ref('core.captures') }} AS capture
    LEFT JOIN {{ ref('core.processes') }} AS host USING (capture_id)
    JOIN {{ ref('derived.trace.origins') }} AS origin USING (capture_id)
    JOIN {{ ref('derived.jobs.capture_jobs') }} AS job USING (capture_id, run)
    LEFT JOIN ranked USING (capture_id)
    WINDOW same_rank AS (PARTITION BY run, coalesce(first_rank, -capture_id))
  )

SELECT
  capture_id,
  sources,
  run,
  -- The run in its file's name. Of runs that would share one, the first loaded keeps it.
  concat(
    safe_run,
    '_' || nullif(dense_rank() OVER (PARTITION BY lower(safe_run) ORDER BY run_number), 1)
  ) AS file_stem,
  -- Its place in the run, by rank and then by time.
  row_number() OVER (PARTITION BY run ORDER BY first_rank, start_ns, capture_id) AS position,
  name,
  -- The id and the rank of each device.
  coalesce(devices, []) AS devices,
  -- Which of its rank's captures it is; NULL if other ranks have more.
  CASE
    WHEN coalesce(round_count, 1) = coalesce(max(round_count) OVER (PARTITION BY run), 1) THEN round
  END AS round,
  start_ns,
  origin_ns
FROM counted
ORDER BY run_number, position
