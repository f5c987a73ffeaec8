-- The jobs whose stored replay does not hold, or that have one of the `changed` captures.
SELECT
  list(capture_id ORDER BY capture_id) AS capture_ids,
  any_value(job_digest) AS job_digest,
  coalesce(sum(task_count), 0)::BIGINT AS task_count
FROM {{ ref('derived.critical_path.jobs') }} AS job
LEFT JOIN (
  SELECT capture_id, sum(task_count) AS task_count FROM {{ ref('derived.devices') }} GROUP BY ALL
) AS sizes USING (capture_id)
GROUP BY run, job_number
HAVING bool_or(NOT is_replayed OR capture_id IN {{ changed or [0] }})
ORDER BY capture_ids
