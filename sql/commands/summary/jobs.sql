-- The jobs of the run.
{% import 'macros/paths.sql' as paths %}
SELECT
  job_number AS number,
  count(*) AS capture_count,
  min(captured_at) AS captured_at,
  {{ paths.last_folders('min(path)') }} AS folder
FROM {{ ref('v1.capture.capture_jobs') }}
JOIN {{ ref('v1.capture.captures') }} USING (run, capture_id)
WHERE run = {{ run | literal }}
GROUP BY job_number
ORDER BY job_number
