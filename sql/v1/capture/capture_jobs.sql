-- Which captures of a run belong together. A run can hold several jobs, such as an old capture
-- beside a new one; a job can have replicas that share rank numbers; and a process can be captured
-- twice.
-- Grain: one row per capture.
-- Key: capture_id.
-- Scope: run.
-- Version: 1.
{% import 'macros/columns.sql' as columns %}
SELECT
  {{ columns.capture_id('job') }},
  -- The run; joins `runs`.
  job.run,
  -- Its job, from 1 for the run's earliest. A job ends before another takes its ranks or devices,
  -- or, in operator captures, measures its kernels again.
  job.job_number::INTEGER AS job_number,
  -- Its replica, from 1, where several processes have one rank at the same time. NULL if it cannot
  -- be told which.
  job.replica_number::INTEGER AS replica_number,
  -- Its process, as the `capture_id` of that one's first capture.
  job.process_id AS first_capture_id,
  -- Which capture of that process it is, from 1.
  job.repeat_number::INTEGER AS repeat_number
FROM {{ ref('derived.jobs.capture_jobs') }} AS job
