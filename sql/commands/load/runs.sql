-- What these runs hold that `load` may have to tell of.
SELECT
  run,
  max(job_number) AS job_count,
  list(DISTINCT rank) FILTER (rank IS NOT NULL) AS ranks,
  min(rank) FILTER (replica_number > 1) AS shared_rank
FROM {{ ref('derived.jobs.capture_jobs') }} AS job
JOIN {{ ref('core.captures') }} AS capture USING (run, capture_id)
LEFT JOIN {{ ref('derived.devices') }} AS device USING (capture_id)
WHERE run IN ({{ runs | map('literal') | join(', ') }})
GROUP BY run
ORDER BY min(load_number)
