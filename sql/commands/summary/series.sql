-- Whether the run is a series of experiments: it has several, and its latest job has nothing else.
SELECT
  count(trial_id) AS experiment_count,
  count(DISTINCT trial_id) > 1
    AND first(trial_id IS NOT NULL ORDER BY job_number DESC, trial_id NULLS FIRST) AS is_series,
  count(DISTINCT trial_id) FILTER (has_timeline) AS timeline_count
FROM {{ ref('derived.jobs.capture_jobs') }} AS job
LEFT JOIN {{ ref('derived.experiments.members') }} AS member USING (capture_id, run, job_number)
WHERE run = {{ run | literal }}{{ ' AND job_number = ' ~ job if job }}
