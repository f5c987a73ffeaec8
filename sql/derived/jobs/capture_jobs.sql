-- The job of each capture. An operator capture has no clock. It is of an earlier job than those
-- that measure one of its kernels again, by the time in their names, or else by the order of
-- loading.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
WITH
  measurements AS (
    SELECT
      capture_id,
      row_number() OVER (
        PARTITION BY run, kernel_name, device_id
        ORDER BY regexp_extract(capture.name, '^OPPROF_(\d{14})', 1) DESC, load_number DESC
      ) - 1 AS later_count
    FROM (
      SELECT DISTINCT
        capture_id,
        kernel_name,
        -- The ranks of a kernel that communicates are measured side by side.
        CASE WHEN communication IS NOT NULL THEN device_id END AS device_id
      FROM {{ ref('core.launches') }}
    ) AS kernel
    JOIN {{ ref('core.captures') }} AS capture USING (capture_id)
  ),

  placed AS (
    SELECT
      capture_id, run, replica_count, replica_number, start_ns,
      coalesce(process_id, capture_id) AS process_id,
      coalesce(max(job_number) OVER (PARTITION BY run) - job_number, later_count, 0) AS later_count
    FROM {{ ref('core.captures') }} AS capture
    LEFT JOIN (
      SELECT capture_id, process_id, start_ns FROM {{ ref('derived.jobs.capture_processes') }}
    ) AS process USING (capture_id)
    LEFT JOIN {{ ref('derived.jobs.process_jobs') }} AS job USING (process_id)
    LEFT JOIN (
      SELECT capture_id, max(later_count) AS later_count FROM measurements GROUP BY ALL
    ) AS measured USING (capture_id)
  )

SELECT
  capture_id,
  run,
  process_id,
  -- The jobs of a run count from 1, and its last has the last captures of both kinds.
  dense_rank() OVER (PARTITION BY run ORDER BY later_count DESC) AS job_number,
  coalesce(replica_count, 1) AS replica_count,
  CASE WHEN replica_count IS NULL THEN 1 ELSE replica_number END AS replica_number,
  -- The captures of a process count from 1.
  row_number() OVER (PARTITION BY process_id ORDER BY start_ns, capture_id) AS repeat_number
FROM placed
