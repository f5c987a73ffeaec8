-- What `--capture` can name.
SELECT capture_id, job_number, name, own_name
FROM {{ ref('derived.experiments.names') }}
WHERE run = {{ run | literal }}
ORDER BY position
