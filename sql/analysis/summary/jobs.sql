-- The jobs of the run.
SELECT
  job_number AS number,
  count(*) AS capture_count,
  min(captured_at) AS captured_at,
  min(path) AS path
FROM {{ ref('v1.capture_jobs') }}
JOIN {{ ref('v1.captures') }} USING (run, capture_id)
WHERE run = {{ run | literal }}
GROUP BY job_number
ORDER BY job_number
