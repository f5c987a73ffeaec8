-- The captures of one job.
SELECT capture_id, replica_number
FROM {{ ref('v1.capture.capture_jobs') }}
WHERE run = {{ run | literal }} AND job_number = {{ job }}
ORDER BY capture_id
