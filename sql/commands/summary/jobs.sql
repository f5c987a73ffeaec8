-- The jobs of the run.
{% import 'macros/folders.sql' as folders %}
{% import 'macros/paths.sql' as paths %}
SELECT
  job_number AS number,
  count(*) AS capture_count,
  {{ folders.earliest('capture') }} AS captured_at,
  {{ folders.is_local('capture') }} AS is_local_time,
  {{ paths.last_folders('min(path)') }} AS folder
FROM {{ ref('v1.capture.capture_jobs') }}
JOIN {{ ref('v1.capture.captures') }} AS capture USING (run, capture_id)
WHERE run = {{ run | literal }}
GROUP BY job_number
ORDER BY job_number
