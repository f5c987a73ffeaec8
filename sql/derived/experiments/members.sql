-- The captures that are experiments, and no part of a larger job. Ranks need not record their
-- numbers, so processes that run side by side are one job, unless each repeats a few kernels and
-- has a folder of its own.
-- Grain: one row per experiment.
-- Key: capture_id.
-- Scope: run.
{% import 'macros/folders.sql' as folders %}
{% from 'macros/thresholds.sql' import threshold %}
WITH
  varieties AS (
    SELECT capture_id, count(DISTINCT op) FILTER (execution_count > 1) AS repeated_count
    FROM {{ ref('derived.totals.kernels') }}
    GROUP BY ALL
  ),

  communicating AS (
    SELECT DISTINCT capture_id FROM {{ ref('core.launches') }} WHERE communication IS NOT NULL
  ),

  captures AS MATERIALIZED (
    SELECT
      capture_id, run, job_number, process_id, hostname, process.start_ns,
      greatest(end_ns, process.start_ns) AS end_ns,
      process.capture_id IS NOT NULL AS has_timeline,
      lone.capture_id IS NOT NULL AS is_lone,
      communicating.capture_id IS NOT NULL AS communicates,
      coalesce(repeated_count, 0) > {{ threshold('experiments', 'few_kernels') }} AS is_model,
      {{ folders.chosen(folders.parts('path')) }} AS folder
    FROM {{ ref('derived.jobs.capture_jobs') }} AS job
    JOIN {{ ref('core.captures') }} AS capture USING (run, capture_id)
    LEFT JOIN {{ ref('core.processes') }} AS process USING (capture_id)
    LEFT JOIN {{ ref('derived.experiments.lone_captures') }} AS lone USING (capture_id)
    LEFT JOIN varieties USING (capture_id)
    LEFT JOIN communicating USING (capture_id)
  ),

  larger_jobs AS (
    SELECT run, job_number FROM captures WHERE has_timeline AND NOT is_lone
    UNION
    SELECT run, job_number
    FROM (FROM captures WHERE has_timeline AND is_lone) AS own
    JOIN (FROM captures WHERE has_timeline AND is_lone) AS other USING (run, job_number)
    WHERE own.process_id < other.process_id
      AND (own.folder = other.folder OR own.is_model OR other.is_model)
      -- The clocks of two hosts can differ.
      AND (
        own.hostname <> other.hostname
        OR (own.start_ns <= other.end_ns AND other.start_ns <= own.end_ns)
      )
  )

SELECT
  capture_id, run, job_number, has_timeline,
  -- The captures that one process left in one folder share it.
  min(capture_id) OVER (PARTITION BY process_id, folder) AS trial_id
FROM captures
LEFT JOIN (SELECT *, true AS is_larger FROM larger_jobs) USING (run, job_number)
WHERE is_lone AND NOT (has_timeline AND is_larger IS TRUE)
-- The ranks of a kernel that communicates are measured side by side.
QUALIFY NOT communicates OR count(*) FILTER (communicates) OVER (PARTITION BY run, job_number) = 1
