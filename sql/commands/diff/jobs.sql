-- The jobs that each side holds, the earliest first.
-- Grain: one row per side and job.
{% import 'macros/folders.sql' as folders %}
{% import 'macros/paths.sql' as paths %}
WITH
  captures AS (
    SELECT
      side, capture_id, job_number, replica_count, captured_at, capture.start_ns, path,
      repeat_number = max(repeat_number) OVER (PARTITION BY side, process_id) AS is_last
    FROM {{ ref('derived.jobs.capture_jobs') }} AS job
    JOIN {{ ref('v1.capture.captures') }} AS capture USING (side, capture_id)
  )

SELECT
  side,
  job_number AS number,
  count(*) AS capture_count,
  {{ folders.earliest('captures') }} AS captured_at,
  {{ folders.is_local('captures') }} AS is_local_time,
  {{ paths.last_folders('min(path)') }} AS folder,
  max(replica_count) AS replica_count,
  list(capture_id) AS capture_ids,
  -- The last capture of each process.
  list(capture_id) FILTER (is_last) AS last_capture_ids
FROM captures
GROUP BY side, job_number
ORDER BY side, job_number
